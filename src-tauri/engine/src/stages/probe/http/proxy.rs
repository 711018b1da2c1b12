//! Which proxy a request goes through, by the client's environment and the system's settings.

use hyper_util::client::proxy::matcher::{Intercept, Matcher};
use url::Url;

use super::reach::Zone;
use super::system_proxy::SystemProxy;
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
    if [http, https, all, no].concat().is_empty() {
        return by_system(url, &SystemProxy::current());
    }
    intercept(url, &Matcher::builder().http(http).https(https).all(all).no(no).build())
}

fn by_system(url: &Url, system: &SystemProxy) -> Option<Intercept> {
    if system.exempts_plain_names && url.domain().is_some_and(|name| !name.contains('.')) {
        return None;
    }
    let exceptions = system.exceptions.join(",");
    intercept(url, &Matcher::builder().http(&system.http).https(&system.https).no(exceptions).build())
}

fn intercept(url: &Url, matcher: &Matcher) -> Option<Intercept> {
    matcher.intercept(&url.origin().ascii_serialization().parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Os;

    #[test]
    fn the_systems_proxy_is_plain_http_and_has_its_exceptions() {
        let windows = SystemProxy::of_windows("http=old.test:80;https=proxy.test:3128", "*.corp.test;10.*;<local>");
        let macos = SystemProxy::of_macos(
            "<dictionary> {\n  ExceptionsList : <array> {\n    0 : *.corp.test\n    1 : 10/8\n  }\n  \
             ExcludeSimpleHostnames : 1\n  HTTPEnable : 0\n  HTTPSEnable : 1\n  HTTPSPort : 3128\n  \
             HTTPSProxy : proxy.test\n}\n",
        );
        for system in [windows, macos] {
            let proxy = |url: &str| by_system(&url.parse().unwrap(), &system).map(|proxy| proxy.uri().to_string());
            assert_eq!(proxy("https://mcp.example.test").as_deref(), Some("http://proxy.test:3128/"));
            for direct in ["https://mcp.corp.test", "https://10.1.2.3", "https://intranet"] {
                assert_eq!(proxy(direct), None, "{direct}");
            }
        }
    }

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
