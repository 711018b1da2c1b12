//! Probes one server at once through a running monitor, which shows the progress and learns of the result.

use std::sync::Arc;

use serde::Deserialize;
use ts_rs::TS;

use super::handle::App;
use super::monitor::Monitor;
use super::report::WordedFinding;
use crate::engine::{CallPolicy, Outcome, ProbeOptions, Server, blocking};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum ProbeKind {
    Now,
    Cold,
    Registry,
    /// With the call that waits for permission.
    AllowOnce,
}

impl App {
    /// Gives the reason, if the probe was passed over and so left no result to show.
    pub async fn probe(&self, monitor: &Monitor, server: &Arc<Server>, kind: ProbeKind) -> Option<WordedFinding> {
        let usual = ProbeOptions::default();
        let options = match kind {
            ProbeKind::Now => usual,
            // The user asked about the package, and a saved call may cost money.
            ProbeKind::Cold => ProbeOptions { cold: true, call: CallPolicy::WhenDue, ..usual },
            ProbeKind::Registry => ProbeOptions { registry: true, call: CallPolicy::WhenDue, ..usual },
            ProbeKind::AllowOnce => {
                let (engine, server) = (self.engine.clone(), server.clone());
                let cost = blocking(move || engine.detailed_status(&server).permissible_cost()).await;
                ProbeOptions { allow: cost.into_iter().collect(), ..usual }
            }
        };
        match monitor.probe(&server.id, &options).await? {
            Outcome::PassedOver(reason) => Some(WordedFinding::for_window(&reason, self.language())),
            Outcome::Probed { .. } | Outcome::Held => None,
        }
    }
}
