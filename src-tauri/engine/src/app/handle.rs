//! What a door holds. Each thing that a user does adds its function to [`App`], in a file of its own.

use std::sync::Arc;

use crate::engine::Engine;
use crate::model::i18n::Language;
use crate::model::machine::Machine;
use crate::stages::history::StoreError;
use crate::stages::shim::stand_in;

/// Cheap to clone. A function that is not `async` blocks while it reads files or the store.
#[derive(Clone)]
pub struct App {
    pub(super) engine: Arc<Engine>,
}

impl App {
    /// Creates the data folder, if there is none, and brings its stand-ins up to this release.
    pub fn open(machine: Machine) -> Result<Self, StoreError> {
        stand_in::refresh(&machine);
        Ok(Self { engine: Engine::open(machine)? })
    }

    pub fn machine(&self) -> &Machine {
        &self.engine.machine
    }

    /// The one in the settings, else the system's.
    pub fn language(&self) -> Language {
        self.engine.language()
    }
}
