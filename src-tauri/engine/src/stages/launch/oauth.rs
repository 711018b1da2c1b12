//! An entry's own OAuth settings. Clients spell the same few keys in different ways.

use serde_json::Value;

use crate::model::OAuthSettings;

/// `expand` fills in variables as the entry's client does.
pub(super) fn settings(entry: &Value, expand: impl Fn(&str) -> String) -> OAuthSettings {
    let tables = ["oauth", "auth"].into_iter().filter_map(|name| entry[name].as_object());
    let find = |wanted: &str| {
        let is_wanted = |key: &str| key.replace(['_', '-'], "").eq_ignore_ascii_case(wanted);
        tables.clone().flatten().find(|(key, _)| is_wanted(key)).map(|(_, value)| value)
    };
    let text = |key| find(key)?.as_str().map(&expand).filter(|text| !text.is_empty());
    let scopes = match find("scopes").or(find("scope")).unwrap_or(&entry["scopes"]) {
        Value::Array(list) => list.iter().filter_map(Value::as_str).map(str::to_owned).collect(),
        other => other.as_str().unwrap_or_default().split_whitespace().map(str::to_owned).collect(),
    };
    let port = find("callbackport").and_then(Value::as_u64);
    OAuthSettings {
        client_id: text("clientid"),
        client_secret: text("clientsecret"),
        client_metadata: text("clientmetadataurl"),
        scopes,
        redirect_uri: text("redirecturi").or(port.map(|port| format!("http://localhost:{port}/callback"))),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_spelling_gives_the_same_settings() {
        let back = "http://localhost:8123/callback";
        let entries = [
            json!({ "oauth": { "clientId": "$ID", "callbackPort": 8123, "scopes": "read write" } }),
            json!({ "auth": { "CLIENT_ID": "app", "redirectUri": back, "scopes": ["read", "write"] } }),
            json!({ "oauth": { "client_id": "app", "redirect_uri": back }, "scopes": ["read", "write"] }),
        ];
        for entry in entries {
            let read = settings(&entry, |text| text.replace("$ID", "app"));
            assert_eq!((read.client_id.as_deref(), read.redirect_uri.as_deref()), (Some("app"), Some(back)), "{entry}");
            assert_eq!(read.scopes, ["read", "write"], "{entry}");
        }
    }
}
