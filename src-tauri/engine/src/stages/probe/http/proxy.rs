//! Which proxy a request goes through, by the client's environment and the system's settings.

use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use url::Url;

use super::reach::Zone;
use crate::model::Environment;

pub(super) fn for_url(url: &Url, env: &Environment) -> Option<Intercept> {
    // A proxy's loopback is not this machine's.
    if Zone::named_by(url) == Some(Zone::Loopback) {
        return None;
    }
    let variable = |name: &str| {
        let spellings = [name.to_owned(), name.to_uppercase()];
        spellings.iter().find_map(|name| env.get(name).filter(|value| !value.is_empty())).unwrap_or_default()
    };
    let [http, https, all, no] = ["http_proxy", "https_proxy", "all_proxy", "no_proxy"].map(variable);
    let has_system_settings = cfg!(any(windows, target_os = "macos"));
    let matcher = if has_system_settings && [http, https, all, no].concat().is_empty() {
        Matcher::from_system()
    } else {
        Matcher::builder().http(http).https(https).all(all).no(no).build()
    };
    matcher.intercept(&url.origin().ascii_serialization().parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Os;

    #[test]
    fn the_clients_variables_decide_and_loopback_is_direct() {
        let variables = [("HTTPS_PROXY", "http://proxy.test:3128"), ("no_proxy", ".corp.test")];
        let env = Environment::inherited(Os::Linux, variables);
        let proxy = |url: &str| for_url(&url.parse().unwrap(), &env).map(|proxy| proxy.uri().to_string());
        assert_eq!(proxy("https://mcp.example.test/mcp").as_deref(), Some("http://proxy.test:3128/"));
        for direct in ["http://mcp.example.test", "https://mcp.corp.test", "https://localhost", "https://[::1]:8"] {
            assert_eq!(proxy(direct), None, "{direct}");
        }
    }
}
