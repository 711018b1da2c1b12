//! What a caller asks of a round of probes, and what it hears back.

use std::time::Duration;

use super::Server;
use crate::model::redact::Redacted;
use crate::model::{CallStep, Cost, Finding, Layer, RawFinding, Verdict};

#[derive(Debug, Clone, Default)]
pub struct ProbeOptions {
    pub trigger: Trigger,
    pub call: CallPolicy,
    /// Costs permitted this once, besides those saved for the server.
    pub allow: Vec<Cost>,
    /// Also time a start with an empty package cache.
    pub cold: bool,
    /// Also ask the package registry whether the package is abandoned.
    pub registry: bool,
    /// The longest wait for any one answer.
    pub wait: Option<Duration>,
    /// Keep the verdict out of the history, as for a trial or a candidate repair.
    pub unrecorded: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Trigger {
    /// The user asked for these very servers, so none is passed over for being paused, intrusive or in use.
    #[default]
    Named,
    /// The user asked for all.
    Sweep,
    Schedule,
    /// Scheduled at once, because the entry was saved.
    Edit,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub enum CallPolicy {
    /// The saved check, else a recipe's call, else a guess.
    #[default]
    Permitted,
    /// The same, if the schedule allows one now. If not, the last call's result stands.
    WhenDue,
    /// The same, but a free call that failed is made again at once, to confirm the failure.
    Confirming,
    Never,
    Exactly(Vec<CallStep>),
    /// Each server's suggestion that has one of these ids. It is saved if it tells whether the server works.
    Suggested(Vec<String>),
}

#[derive(Debug, Clone)]
pub enum Outcome {
    Probed {
        verdict: Box<Verdict>,
        /// What each step answered, where the user named the call. Never stored.
        answers: Vec<Redacted>,
        /// The server does not list a tool that the user's call names. The verdict's own names are redacted.
        tool_gone: bool,
    },
    /// The server's [`Hold`](super::Hold) forbids a launch.
    Held,
    /// Not tried this time, or tried and discarded, for this reason.
    PassedOver(Finding),
}

impl Outcome {
    pub fn verdict(&self) -> Option<&Verdict> {
        match self {
            Self::Probed { verdict, .. } => Some(verdict),
            Self::Held | Self::PassedOver(_) => None,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Progress<'a> {
    Trying(Layer),
    /// The verdict, if any, is already stored.
    Done(&'a Outcome),
}

pub type OnProgress<'a> = &'a (dyn Fn(&Server, Progress<'_>) + Sync);

impl Server {
    pub(super) fn passed_over(&self, finding: &RawFinding) -> Outcome {
        Outcome::PassedOver(self.redactor.finding(finding))
    }
}
