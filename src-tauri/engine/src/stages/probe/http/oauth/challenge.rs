//! What a `WWW-Authenticate` header asks for.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Challenge {
    pub resource_metadata: Option<String>,
    pub scopes: Vec<String>,
    #[serde(skip)]
    pub needs_more_scope: bool,
}

impl Challenge {
    pub fn parse(header: &str) -> Self {
        let parameters = parameters(header);
        let value = |wanted: &str| {
            let found = parameters.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
            found.map(|(_, value)| value.as_str())
        };
        Self {
            resource_metadata: value("resource_metadata").map(str::to_owned),
            scopes: value("scope").unwrap_or_default().split_whitespace().map(str::to_owned).collect(),
            needs_more_scope: value("error") == Some("insufficient_scope"),
        }
    }

    pub fn add_scopes(&mut self, scopes: &[String]) {
        for scope in scopes {
            if !self.scopes.contains(scope) {
                self.scopes.push(scope.clone());
            }
        }
    }
}

/// Each `name=value` and `name="value"`. What stands inside quotes is never taken for a parameter.
fn parameters(header: &str) -> Vec<(&str, String)> {
    let (mut found, mut rest) = (Vec::new(), header);
    while let Some((before, after)) = rest.split_once('=') {
        let name = before.trim_end().rsplit([' ', ',']).next().unwrap_or_default();
        let after = after.trim_start();
        let (value, remainder) = match after.strip_prefix('"') {
            Some(quoted) => unquote(quoted),
            None => {
                let (value, remainder) = after.split_once([',', ' ']).unwrap_or((after, ""));
                (value.to_owned(), remainder)
            }
        };
        found.push((name, value));
        rest = remainder;
    }
    found
}

/// The text up to the closing quote, and what follows that.
fn unquote(text: &str) -> (String, &str) {
    let (mut value, mut characters) = (String::new(), text.chars());
    while let Some(character) = characters.next() {
        match character {
            '"' => break,
            '\\' => value.extend(characters.next()),
            _ => value.push(character),
        }
    }
    (value, characters.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_is_not_found_inside_another() {
        let header = r#"Basic realm="a", Bearer error="insufficient_scope", error_description="say \"scope=admin\", please", Scope = "read write", resource_metadata=https://a.test/m?v=1"#;
        let wanted = Challenge {
            resource_metadata: Some("https://a.test/m?v=1".into()),
            scopes: vec!["read".into(), "write".into()],
            needs_more_scope: true,
        };
        assert_eq!(Challenge::parse(header), wanted);
        assert_eq!(Challenge::parse(r#"Bearer realm="never closed"#), Challenge::default());
    }
}
