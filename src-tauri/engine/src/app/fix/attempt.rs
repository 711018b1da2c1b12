//! One repair that was offered, and what came of it.

use serde::Serialize;

use crate::app::repair::{Applied, Proposal};

#[derive(Debug, Serialize)]
pub struct Attempt {
    #[serde(flatten)]
    pub proposal: Proposal,
    /// `None` if it was only shown.
    pub outcome: Option<Applied>,
}

impl Attempt {
    pub fn is_done(&self) -> bool {
        self.outcome.as_ref().is_some_and(|applied| applied.done)
    }

    /// The file changed between the diff and the write.
    pub(super) fn went_stale(&self) -> bool {
        self.outcome.as_ref().is_some_and(|applied| applied.stale)
    }

    /// The id alone cannot tell, since it changes whenever another part of the file does.
    pub(super) fn is_of(&self, other: &Proposal) -> bool {
        let own = &self.proposal;
        own.id == other.id || (own.server == other.server && own.file == other.file && own.title == other.title)
    }

    /// Both are for the same fault, as alternatives are.
    pub(super) fn has_the_aim_of(&self, other: &Self) -> bool {
        self.proposal.server == other.proposal.server && self.proposal.reason == other.proposal.reason
    }
}
