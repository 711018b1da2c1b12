//! For tests: a probe that launches nothing. The choice of the call, the diagnosis and the storing are the real ones.

use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, Utc};
use serde_json::json;

use super::conclude::Observed;
use super::{Engine, ProbeOptions, Server};
use crate::model::{Breakdown, CallChoice, CallEvidence, Evidence, Exit, Handshake, HttpFault, Listing, Refusal};
use crate::stages::recipes::Introduction;

/// What a server does, if its program is there.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) enum Behaviour {
    #[default]
    Healthy,
    Crashes,
    CallsFail,
    KeyRefused,
    StartsIn(Duration),
    HttpStatus(u16),
}

pub(crate) struct SimulatedProbe {
    servers: Vec<Arc<Server>>,
    options: ProbeOptions,
    observed: Observed,
}

impl SimulatedProbe {
    pub fn begin(
        engine: &Engine,
        servers: &[Arc<Server>],
        options: &ProbeOptions,
        behaviour: Behaviour,
        at: DateTime<Utc>,
    ) -> Self {
        let mut evidence = Evidence { at, ..start(&servers[0], behaviour) };
        if let (Ok(handshake), Some(Ok(listing))) = (&evidence.handshake, &evidence.listing) {
            let choice = engine.choose_call(&servers[0], options, Introduction { handshake, tools: &listing.tools });
            let CallChoice::Make(plan) = &choice else { panic!("no call was chosen: {choice:?}") };
            if engine.admit_call(servers, options, plan, at) {
                (evidence.calls, evidence.choice) = (vec![call(&plan.steps[0].tool, behaviour)], Some(choice));
            } else {
                (evidence.calls, evidence.choice) = (Vec::new(), Some(CallChoice::NotWanted));
            }
        }
        let observed = Observed { evidence, cold: None, staleness: None, was_saturated: false };
        Self { servers: servers.to_vec(), options: options.clone(), observed }
    }

    pub fn made_a_call(&self) -> bool {
        !self.observed.evidence.calls.is_empty()
    }

    pub fn finish(self, engine: &Engine) {
        for server in &self.servers {
            engine.conclude(server, &self.observed, &self.options);
        }
    }
}

fn start(server: &Server, behaviour: Behaviour) -> Evidence {
    let unstartable = server.plan.process().and_then(|process| process.program().err());
    let why = match (unstartable, behaviour) {
        (Some(why), _) => Breakdown::Unstartable(why),
        (_, Behaviour::Crashes) => Breakdown::Exited(Exit { code: Some(1), signal: None }),
        (_, Behaviour::HttpStatus(401)) => Breakdown::Http(HttpFault::SignIn(None)),
        (_, Behaviour::HttpStatus(status)) => Breakdown::Http(HttpFault::Status(Refusal {
            status,
            line: status.to_string(),
            challenge: None,
            had_credential: false,
            had_session: false,
        })),
        (_, Behaviour::StartsIn(took)) => return started_in(took),
        _ => return started_in(Duration::from_millis(50)),
    };
    Evidence { handshake: Err(why), listing: None, ..started_in(Duration::ZERO) }
}

fn started_in(took: Duration) -> Evidence {
    let (revision, capabilities) = ("2025-11-25".into(), json!({ "tools": {} }));
    let tool = json!({
        "name": "list_queues",
        "inputSchema": { "type": "object" },
        "annotations": { "readOnlyHint": true, "openWorldHint": false },
    });
    Evidence {
        at: DateTime::UNIX_EPOCH,
        handshake: Ok(Handshake { took, revision, server_name: None, server_version: None, capabilities }),
        listing: Some(Ok(Listing { ready: took, tools: vec![tool], ..Listing::default() })),
        choice: None,
        calls: Vec::new(),
        noise: Vec::new(),
        not_utf8: Default::default(),
        doubts: Vec::new(),
        stderr: String::new(),
        transcript: Vec::new(),
        steps: Vec::new(),
        helper_headers: Vec::new(),
        aftermath: Default::default(),
        own_sign_in: None,
        observation: Default::default(),
    }
}

fn call(tool: &str, behaviour: Behaviour) -> CallEvidence {
    let (text, is_error) = match behaviour {
        Behaviour::CallsFail => ("Error: connect ECONNREFUSED 127.0.0.1:6379", true),
        Behaviour::KeyRefused => ("Error: 401 Unauthorized: invalid API key", true),
        _ => (r#"{"queues": ["mail", "print"], "waiting": 3}"#, false),
    };
    let answer = Ok(json!({ "content": [{ "type": "text", "text": text }], "isError": is_error }));
    CallEvidence {
        tool: tool.to_owned(),
        answer,
        stderr: String::new(),
        attempts: Vec::new(),
        declined_question: Default::default(),
    }
}
