//! One layer's state with the findings that explain it, the weightiest first.

use crate::model::{RawFinding, Severity, State};

#[derive(Debug, Clone, Default)]
pub(super) struct Outcome {
    pub state: State,
    pub findings: Vec<RawFinding>,
}

impl Outcome {
    pub fn bare(state: State) -> Self {
        Self { state, findings: Vec::new() }
    }

    pub fn of(state: State, finding: RawFinding) -> Self {
        Self { state, findings: vec![graded(finding, state)] }
    }

    /// Adds a finding that allows no better state than this one.
    pub fn at_best(mut self, state: State, finding: RawFinding) -> Self {
        let rank = |state| {
            [State::Skipped, State::Pass, State::Warn, State::Unproven, State::Fail].iter().position(|s| *s == state)
        };
        if rank(state) >= rank(self.state) {
            self.state = state;
            self.findings.insert(0, graded(finding, state));
        } else {
            self.findings.push(graded(finding, state));
        }
        self
    }

    /// Takes back a failure that turns out to prove nothing.
    pub fn soften(&mut self, state: State) {
        self.state = state;
        self.findings.iter_mut().for_each(|finding| finding.severity = finding.severity.min(Severity::Warning));
    }
}

/// An error goes with a failure, and with nothing else.
fn graded(finding: RawFinding, state: State) -> RawFinding {
    let severity = if state == State::Fail { Severity::Error } else { finding.severity.min(Severity::Warning) };
    RawFinding { severity, ..finding }
}
