//! The client that `scripts/conformance` hands to the official suite. It only chooses calls: every message is the
//! probe's own.

use std::collections::BTreeMap;
use std::env;
use std::process::ExitCode;
use std::sync::OnceLock;
use std::time::Duration;

use serde_json::{Value, json};
use trilight_engine::app::conformance::{self, Request};
use trilight_engine::model::{Os, *};

#[tokio::main]
async fn main() -> ExitCode {
    let url = env::args().next_back().unwrap_or_default();
    let plan = plan(url, &env::var("MCP_CONFORMANCE_PROTOCOL_VERSION").unwrap_or_default());
    let context = env::var("MCP_CONFORMANCE_CONTEXT").ok().and_then(|text| serde_json::from_str(&text).ok());
    let context = context.unwrap_or(Value::Null);

    // A probe stops at its first call that fails, so each tool gets a probe of its own.
    let count = OnceLock::new();
    for index in (0..).take_while(|index| count.get().is_none_or(|count| index < count)) {
        let choose = |_: &Handshake, tools: &[Value]| {
            count.get_or_init(|| tools.len());
            let steps = tools.get(index).map(|tool| step(tool, tools, &context));
            CallChoice::Make(CallPlan::new(steps.into_iter().collect(), CallOrigin::User))
        };
        let request =
            Request { plan: &plan, wait: Duration::from_secs(20), choose: &choose, gate: None, tell: &|_| {} };
        let evidence = conformance::run(request).await;
        for line in &evidence.transcript {
            eprintln!("{:>6} {:?} {}", line.ms, line.channel, line.text);
        }
        let answered =
            |call: &CallEvidence| matches!(call.answer, Ok(_) | Err(Breakdown::NeedsInput | Breakdown::Rpc(_)));
        if !matches!(evidence.listing, Some(Ok(_))) || !evidence.calls.iter().all(answered) {
            eprintln!("{:?} {:?} {:?}", evidence.handshake, evidence.listing, evidence.calls);
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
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

fn plan(url: String, revision: &str) -> LaunchPlan {
    let legacy = LEGACY_REVISIONS.iter().find(|known| **known == revision).or(LEGACY_REVISIONS.last());
    let revision_asked = legacy.copied().unwrap_or_default();
    let remote = RemotePlan {
        url,
        transport: Transport::Http,
        falls_back_to_sse: false,
        headers: BTreeMap::new(),
        header_helper: None,
        env: Environment::new(Os::Linux),
    };
    LaunchPlan {
        client: ClientId::default(),
        server_name: "conformance".to_owned(),
        endpoint: Some(Endpoint::Remote(remote)),
        opening: Opening { discovers: revision == MODERN_REVISION, revision: revision_asked, verified: true },
        limit: Limit { ms: None, source: LimitSource::Assumed },
        tolerance: Tolerance::default(),
        basis: Basis::Own,
        unknowns: Vec::new(),
        assumptions: Vec::new(),
        findings: Vec::new(),
    }
}
