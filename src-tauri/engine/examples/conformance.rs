//! The client that `scripts/conformance` hands to the official suite. It only chooses calls, and plays the user who
//! signs in: every message is Trilight's own.

use std::collections::BTreeMap;
use std::env;
use std::path::Path;
use std::process::ExitCode;
use std::sync::OnceLock;
use std::time::Duration;

use serde_json::{Value, json};
use trilight_engine::app::conformance::{self, Login, Request};
use trilight_engine::model::i18n::Language;
use trilight_engine::model::{Os, *};

/// A probe never signs in by itself, so this is the patience of the user.
const MOST_SIGN_INS: usize = 2;
/// The suite expects this address, and never fetches it.
const CLIENT_METADATA: &str = "https://conformance-test.local/client-metadata.json";

#[tokio::main]
async fn main() -> ExitCode {
    let url = env::args().next_back().unwrap_or_default();
    let context = env::var("MCP_CONFORMANCE_CONTEXT").ok().and_then(|text| serde_json::from_str(&text).ok());
    let context = context.unwrap_or(Value::Null);
    let folder = tempfile::tempdir().expect("a folder for the sign-in");
    let revision = env::var("MCP_CONFORMANCE_PROTOCOL_VERSION").unwrap_or_default();
    let plan = plan(url, &revision, sign_in_plan(folder.path(), &context));

    let mut works = call_each_tool(&plan, &context).await;
    for _ in 0..MOST_SIGN_INS {
        if works {
            break;
        }
        if let Err(fault) = sign_in(&plan).await {
            eprintln!("{fault:?}");
            break;
        }
        works = call_each_tool(&plan, &context).await;
    }
    if works { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

async fn sign_in(plan: &LaunchPlan) -> Result<(), LoginFault> {
    let login = Login::begin(plan).await?;
    let finished = login.finish("conformance", TokenStorage::File, Language::English, std::future::pending());
    let (finished, ()) = tokio::join!(finished, browse(&login.address));
    finished.map(drop)
}

/// The suite's authorization servers redirect at once, with no page to click on.
async fn browse(address: &str) {
    #[allow(deprecated, reason = "the library needs a provider, though the suite uses no TLS")]
    let provider = rustls::crypto::ring::default_provider().into();
    let tls = rustls::ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let tls = tls.expect("TLS versions").with_root_certificates(rustls::RootCertStore::empty()).with_no_client_auth();
    let browser = reqwest::Client::builder().no_proxy().tls_backend_preconfigured(tls).build().expect("a browser");
    browser.get(address).send().await.expect("a page");
}

/// A probe stops at its first call that fails, so each tool gets a probe of its own.
async fn call_each_tool(plan: &LaunchPlan, context: &Value) -> bool {
    let count = OnceLock::new();
    for index in (0..).take_while(|index| count.get().is_none_or(|count| index < count)) {
        let choose = |_: &Handshake, tools: &[Value]| {
            count.get_or_init(|| tools.len());
            let steps = tools.get(index).map(|tool| step(tool, tools, context));
            CallChoice::Make(CallPlan::new(steps.into_iter().collect(), CallOrigin::User))
        };
        let request = Request { plan, wait: Duration::from_secs(20), choose: &choose, gate: None, tell: &|_| {} };
        let evidence = conformance::run(request).await;
        for line in &evidence.transcript {
            eprintln!("{:>6} {:?} {}", line.ms, line.channel, line.text);
        }
        let answered =
            |call: &CallEvidence| matches!(call.answer, Ok(_) | Err(Breakdown::NeedsInput | Breakdown::Rpc(_)));
        if !matches!(evidence.listing, Some(Ok(_))) || !evidence.calls.iter().all(answered) {
            eprintln!("{:?} {:?} {:?}", evidence.handshake, evidence.listing, evidence.calls);
            return false;
        }
    }
    true
}

fn step(tool: &Value, tools: &[Value], context: &Value) -> CallStep {
    let given = context["toolCalls"].as_array().into_iter().flatten().find(|call| call["name"] == tool["name"]);
    let name = tool["name"].as_str().unwrap_or_default();
    let arguments = match (given, name) {
        (Some(call), _) => call["arguments"].clone(),
        (None, "add_numbers") => json!({ "a": 2, "b": 3 }),
        (None, "json_schema_echo") => {
            json!({ "schema": tools.iter().find(|other| *other != tool).map(|other| &other["inputSchema"]) })
        }
        (None, _) => json!({}),
    };
    CallStep { tool: name.to_owned(), arguments, expect: None }
}

fn sign_in_plan(folder: &Path, context: &Value) -> SignInPlan {
    let given = |key: &str| context[key].as_str().map(str::to_owned);
    let settings = OAuthSettings {
        client_id: given("client_id"),
        client_secret: given("client_secret"),
        client_metadata: Some(CLIENT_METADATA.to_owned()),
        ..OAuthSettings::default()
    };
    SignInPlan { folder: Some(folder.to_owned()), settings: Box::new(settings) }
}

fn plan(url: String, revision: &str, sign_in: SignInPlan) -> LaunchPlan {
    let legacy = LEGACY_REVISIONS.iter().find(|known| **known == revision).or(LEGACY_REVISIONS.last());
    let revision_asked = legacy.copied().unwrap_or_default();
    let remote = RemotePlan {
        url,
        transport: Transport::Http,
        falls_back_to_sse: false,
        headers: BTreeMap::new(),
        header_helper: None,
        env: Environment::new(Os::Linux),
        sign_in,
        behind_proxy: false,
    };
    LaunchPlan {
        client: ClientId::default(),
        server_name: "conformance".to_owned(),
        endpoint: Some(Endpoint::Remote(remote)),
        opening: Opening { discovers: revision == MODERN_REVISION, revision: revision_asked, verified: true },
        capabilities: Default::default(),
        limit_covers: Default::default(),
        tool_filter: Default::default(),
        limit: Limit { ms: None, source: LimitSource::Assumed },
        tolerance: Tolerance::default(),
        basis: Basis::Own,
        unknowns: Vec::new(),
        assumptions: Vec::new(),
        findings: Vec::new(),
    }
}
