//! The findings behind a status as they were before redaction, which is what a repair must act on: a password such
//! as `postgres` is masked in every path that holds it.

use std::collections::HashMap;

use parking_lot::Mutex;

use super::{Engine, Server, Status};
use crate::model::{Finding, Layer, RawFinding};

/// Those of each server's latest probe by this process, by the server's id. They are never stored.
#[derive(Default)]
pub(super) struct RawFindings(Mutex<HashMap<String, Vec<RawFinding>>>);

impl RawFindings {
    /// A probe that made no call leaves the last call's findings standing, as the history does.
    pub fn keep(&self, server: &Server, findings: Vec<RawFinding>, called: bool) {
        let mut by_server = self.0.lock();
        let kept = by_server.entry(server.id.clone()).or_default();
        kept.retain(|earlier| !called && earlier.layer == Some(Layer::Call) && !findings.contains(earlier));
        kept.extend(findings);
    }
}

impl Engine {
    /// In the order of the status. A finding that another process stored is left out if redaction changed its cause.
    pub(crate) fn raw_findings(&self, status: &Status) -> Vec<RawFinding> {
        let server = &status.server;
        let probed = self.raw_findings.0.lock().get(&server.id).cloned().unwrap_or_default();
        let at_hand = probed.iter().chain(&server.registration.findings).chain(&server.plan.findings);
        let at_hand: HashMap<_, _> = at_hand.rev().map(|raw| (server.redactor.finding(raw), raw)).collect();
        let raw_of = |finding: &Finding| match at_hand.get(finding) {
            Some(raw) => Some((*raw).clone()),
            None => finding.restored().map(|raw| raw.client(server.plan.client)),
        };
        status.findings.iter().filter_map(raw_of).collect()
    }
}
