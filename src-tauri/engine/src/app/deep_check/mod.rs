//! Proves the whole chain behind a debugger bridge, by debugging a tiny program through it.
//!
//! It takes over the editor's debugger for a few seconds, so it runs only on request, never while a session
//! is active, and its result is not stored.

mod bridge;
mod walk;

use std::time::Duration;
use std::{fs, io};

use schemars::JsonSchema;
use serde::Serialize;
use strum::{Display, VariantArray};
use ts_rs::TS;

use self::bridge::Bridge;
use self::walk::{Fault, Program, Reason};
use super::handle::App;
use crate::engine::Server;
use crate::model::State;
use crate::model::redact::Redacted;

/// Longer than the bridge's own limits, so that its account of a hang is heard.
const DEFAULT_WAIT: Duration = Duration::from_secs(90);
const EVIDENCE_LENGTH: usize = 400;
/// The editor's Node.js debugger stops on entry only at a statement.
const SOURCE: &str = "const answer = 6 * 7;\nconsole.log(answer);\n";

/// In the order in which they are made.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, TS, JsonSchema, Display, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Hop {
    Bridge,
    Start,
    Threads,
    StackTrace,
    Evaluate,
    Stop,
}

#[derive(Debug, Clone, Serialize, TS, JsonSchema)]
pub struct HopResult {
    pub hop: Hop,
    pub title: String,
    pub state: State,
}

/// Its words are in the engine's language.
#[derive(Debug, Clone, Serialize, TS, JsonSchema)]
pub struct DeepCheck {
    /// `skipped` when nothing was started: a session is active, or the server is no bridge or may not be launched.
    pub state: State,
    pub hops: Vec<HopResult>,
    pub message: String,
    pub evidence: Option<Redacted>,
    pub remedy: Option<String>,
}

impl App {
    /// `wait` is the longest wait for any one answer.
    pub async fn deep_check(&self, server: &Server, wait: Option<Duration>) -> DeepCheck {
        let bridge = Bridge { plan: &server.plan, wait: wait.unwrap_or(DEFAULT_WAIT) };
        let (passed, fault) = match self.write_program() {
            _ if server.hold.is_some() => (Vec::new(), Some(Fault::new(Hop::Bridge, Reason::Held))),
            Ok((_folder, program)) => walk::run(&bridge, &program).await,
            Err(error) => (Vec::new(), Some(Fault::new(Hop::Bridge, Reason::Unwritable).with(error.to_string()))),
        };

        let language = self.language();
        let state = fault.as_ref().map_or(State::Pass, |fault| fault.reason.state());
        let state_of = |hop| match &fault {
            Some(fault) if fault.hop == hop => state,
            _ if passed.contains(&hop) => State::Pass,
            _ => State::Skipped,
        };
        let result = |&hop| HopResult { hop, title: language.text(&format!("deep-hop-{hop}")), state: state_of(hop) };
        let id = fault.as_ref().map(Fault::message_id);
        let evidence = fault.as_ref().and_then(|fault| fault.evidence.as_deref());
        DeepCheck {
            state,
            hops: Hop::VARIANTS.iter().map(result).collect(),
            message: language.text(id.as_deref().unwrap_or("deep-passed")),
            evidence: evidence.map(|text| server.redactor.text(text).clipped(EVIDENCE_LENGTH)),
            remedy: id.map(|id| language.text(&format!("{id}.remedy"))),
        }
    }

    /// In the data folder, since an editor in a sandbox has a temporary folder of its own.
    fn write_program(&self) -> io::Result<(tempfile::TempDir, Program)> {
        let folder = tempfile::Builder::new().prefix("deep-check-").tempdir_in(&self.machine().data_dir)?;
        let name = format!("trilight-{}", folder.path().file_name().unwrap_or_default().to_string_lossy());
        let path = folder.path().join(format!("{name}.cjs"));
        fs::write(&path, SOURCE)?;
        Ok((folder, Program { name, path: path.to_string_lossy().into_owned() }))
    }
}
