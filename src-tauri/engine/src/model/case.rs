//! What `inspect` and `diagnose` are given.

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
