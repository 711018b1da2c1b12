//! Decides the three lights and names the cause. Pure: it touches neither the machine nor the clock.

pub mod listing;
pub mod transport;

use crate::inspect::Facts;
use crate::model::{Diagnosis, Evidence, LaunchPlan, Registration, Traits};

/// One registration and what a probe of it saw. Several cases can share one probe.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub registration: &'a Registration,
    pub plan: &'a LaunchPlan,
    pub traits: &'a Traits,
    pub evidence: &'a Evidence,
    /// A second probe, with an empty package cache.
    pub cold: Option<&'a Evidence>,
}

pub fn judge(_case: &Case<'_>, _facts: &Facts) -> Diagnosis {
    todo!()
}
