//! What `inspect` and `diagnose` are given.

use std::borrow::Cow;

use serde_json::Value;

use super::{Evidence, LaunchPlan, Registration, Traits};

/// One registration and what a probe of it saw. Several cases can share one probe.
#[derive(Clone, Copy)]
pub(crate) struct Case<'a> {
    pub registration: &'a Registration,
    pub plan: &'a LaunchPlan,
    pub traits: &'a Traits,
    pub evidence: &'a Evidence,
    /// A second probe, with an empty package cache.
    pub cold: Option<&'a Evidence>,
}

impl<'a> Case<'a> {
    /// The listed tools that this client offers to its model: none that it drops, or that the user has blocked.
    pub fn kept_tools(&self) -> Cow<'a, [Value]> {
        match (&self.evidence.handshake, &self.evidence.listing) {
            (Ok(handshake), Some(Ok(listing))) => self.plan.kept_tools(handshake, &listing.tools),
            _ => Cow::Borrowed(&[]),
        }
    }
}
