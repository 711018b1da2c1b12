//! Turns a registration into the launch that its client would make.

pub mod lookup;
pub mod package;

pub use package::cold_plan;

use crate::machine::Machine;
use crate::model::{LaunchPlan, Registration};

/// Plans launches on one machine. It lives as long as the engine, and keeps the environments that it captured.
pub struct Planner {
    _machine: Machine,
}

impl Planner {
    pub fn new(machine: Machine) -> Self {
        Self { _machine: machine }
    }

    /// Starts nothing that the registration names.
    pub fn plan(&self, _registration: &Registration) -> LaunchPlan {
        todo!()
    }
}
