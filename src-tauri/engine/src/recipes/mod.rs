//! What is known of published servers, and the choice of the layer 3 call.

use serde_json::Value;

use crate::machine::Machine;
use crate::model::{CallChoice, ConfigFile, Cost, Handshake, LaunchPlan, Traits};

/// The built-in recipes and the user's own.
pub struct Recipes {}

/// What a server said of itself.
#[derive(Clone, Copy)]
pub struct Introduction<'a> {
    pub handshake: &'a Handshake,
    pub tools: &'a [Value],
}

impl Recipes {
    pub fn load(_machine: &Machine) -> Self {
        Self {}
    }

    /// The user's file of recipes, if it has faults.
    pub fn faulty_file(&self) -> Option<ConfigFile> {
        None
    }

    /// Known from the launch alone, or more surely once the server has introduced itself.
    pub fn traits(&self, _plan: &LaunchPlan, _introduction: Option<Introduction<'_>>) -> Traits {
        Traits::default()
    }

    /// The recipe's tool and its cost, as far as the launch alone shows them.
    pub fn foreseen_call(&self, _plan: &LaunchPlan) -> Option<(String, Cost)> {
        todo!()
    }

    /// A recipe's call, else a cautious guess. `allowed` are the costs permitted besides `Free`.
    pub fn choose(&self, _plan: &LaunchPlan, _introduction: Introduction<'_>, _allowed: &[Cost]) -> CallChoice {
        todo!()
    }
}
