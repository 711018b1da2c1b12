//! The remote server behind `mcp-remote` and proxies like it, as the proxy's command line names it.

use std::collections::BTreeMap;

use serde_json::Value;
use url::Url;

use super::{CommandLine, Distance};
use crate::model::{Environment, OAuthSettings, Origin, ProcessPlan, RemotePlan, SignInPlan, Transport};

/// With one of these, a request of Trilight's would not be the proxy's.
const UNMODELLED: [&str; 4] = ["--header-file", "--ignore-tool", "--client-credentials", "--use-id-token"];

/// `None` unless Trilight can send the server what the proxy would.
pub(crate) fn remote_behind(process: &ProcessPlan) -> Option<RemotePlan> {
    let line = CommandLine::of(process);
    let args = line.steps.last()?.operands();
    let has = |flag: &str| args.iter().any(|arg| arg == flag);
    let values = |flag: &'static str| args.windows(2).filter(move |pair| pair[0] == flag).map(|pair| pair[1].as_str());
    if line.distance == Distance::OtherSystem || UNMODELLED.into_iter().any(has) {
        return None;
    }
    let (written, url) = args.iter().find_map(|arg| Some((arg, Url::parse(arg).ok().filter(is_web)?)))?;
    // The proxy itself would refuse to start.
    if url.scheme() == "http" && !matches!(url.host_str(), Some("localhost" | "127.0.0.1")) && !has("--allow-http") {
        return None;
    }
    let pairs = values("--header").filter_map(|header| header.split_once(':'));
    let headers: BTreeMap<_, _> =
        pairs.map(|(name, value)| (name.to_owned(), filled(value.trim(), &process.env))).collect();
    // A shell or a secret manager on the way would still change these.
    let is_unsettled = |text: &String| text.contains(['$', '%', '`']) || text.contains("op://");
    if line.distance > Distance::SameEnvironment && headers.values().chain([written]).any(is_unsettled) {
        return None;
    }

    let mut env = process.env.clone();
    if !has("--enable-proxy") {
        env.set("no_proxy", "*", Origin::Client);
    }
    let client = values("--static-oauth-client-info").next().map(|text| filled(text, &process.env));
    let client: Value = client.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
    let settings = OAuthSettings {
        client_id: client["client_id"].as_str().map(str::to_owned),
        client_secret: client["client_secret"].as_str().map(str::to_owned),
        client_metadata: values("--client-metadata-url").next().map(str::to_owned),
        ..OAuthSettings::default()
    };
    let strategy = values("--transport").next();
    Some(RemotePlan {
        url: written.clone(),
        transport: if strategy == Some("sse-only") { Transport::Sse } else { Transport::Http },
        falls_back_to_sse: strategy != Some("http-only"),
        headers,
        header_helper: None,
        env,
        sign_in: SignInPlan { folder: None, settings: Box::new(settings) },
        behind_proxy: true,
    })
}

fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// The proxy fills in `${NAME}` from its own environment, and leaves an unset one as it is.
fn filled(text: &str, env: &Environment) -> String {
    let mut pieces = text.split("${");
    let mut done = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        match piece.split_once('}').and_then(|(name, rest)| Some((env.get(name)?, rest))) {
            Some((value, rest)) => done.extend([value, rest]),
            None => done.extend(["${", piece]),
        }
    }
    done
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Os, SpawnStyle};

    fn behind(line: &str) -> Option<RemotePlan> {
        let mut args = shlex::split(line).unwrap();
        let env = Environment::inherited(Os::Linux, [("KEY", "k-1"), ("VAULT", "op://work/key")]);
        remote_behind(&ProcessPlan { command: args.remove(0), args, env, cwd: "/".into(), style: SpawnStyle::Direct })
    }

    #[test]
    fn the_address_and_headers_are_the_proxys() {
        for launcher in ["npx -y mcp-remote@latest", "cmd /c npx mcp-remote", "node proxy.js", "mcp-remote"] {
            let line = format!("{launcher} https://a.test/mcp 3334 --header 'X-Key: ${{KEY}}/${{UNSET}}'");
            let remote = behind(&line).unwrap();
            assert_eq!(remote.url, "https://a.test/mcp");
            assert_eq!(remote.headers["X-Key"], "k-1/${UNSET}");
        }
        assert_eq!(behind("mcp-remote https://a.test/ --transport sse-only").unwrap().transport, Transport::Sse);
    }

    #[test]
    fn a_request_that_would_differ_from_the_proxys_is_not_made() {
        let lines = [
            "npx mcp-remote",
            "npx mcp-remote http://a.test/mcp",
            "npx mcp-remote https://a.test/ --header-file keys.txt",
            "op run -- npx mcp-remote https://a.test/ --header 'X-Key: ${VAULT}'",
            "docker run -i node npx mcp-remote http://localhost:8080/mcp",
        ];
        for line in lines {
            assert!(behind(line).is_none(), "{line}");
        }
    }
}
