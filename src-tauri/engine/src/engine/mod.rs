//! Joins the stages for one server, and alone holds the store.

mod approval;
mod calls;
mod conclude;
mod dead_ends;
pub mod guard;
mod health;
mod history;
mod known_tools;
mod launch_lock;
mod load;
mod modes;
mod network;
mod observing;
mod options;
mod pauses;
mod preferences;
mod probing;
mod proxy;
mod queue;
mod raw_findings;
mod run;
mod saved;
mod server;
#[cfg(test)]
pub(crate) mod simulation;
mod status;
mod streaks;
mod suggestions;
mod summary;
mod survey;
mod tool_set;
mod usage;
mod validity;

use std::sync::Arc;

use parking_lot::RwLock;

pub use self::health::Health;
use self::launch_lock::LaunchLocks;
pub use self::options::{CallPolicy, OnProgress, Outcome, ProbeOptions, Progress, Trigger};
use self::queue::ProbeQueue;
pub use self::server::{Hold, Server};
pub use self::status::{Attention, Status};
pub use self::survey::{NameError, Survey, SurveyedFile};
pub use self::usage::{ClientCall, Coverage, RecordsRequest, UNUSED_AFTER, Usage};
use crate::model::i18n::Language;
use crate::model::machine::Machine;
use crate::stages::history::{Settings, Store, StoreError};
use crate::stages::launch::Planner;
use crate::stages::recipes::Recipes;

pub(crate) struct Engine {
    pub machine: Machine,
    store: Store,
    planner: Planner,
    recipes: RwLock<Arc<Recipes>>,
    queue: ProbeQueue,
    launch_locks: LaunchLocks,
    raw_findings: raw_findings::RawFindings,
}

impl Engine {
    pub fn open(machine: Machine) -> Result<Arc<Self>, StoreError> {
        Ok(Arc::new(Self {
            store: Store::open(&machine.data_dir)?,
            planner: Planner::new(machine.clone()),
            recipes: RwLock::new(Arc::new(Recipes::load(&machine))),
            queue: ProbeQueue::new(std::thread::available_parallelism().map_or(1, usize::from)),
            launch_locks: LaunchLocks::new(machine.data_dir.join("turns")),
            raw_findings: Default::default(),
            machine,
        }))
    }

    /// The defaults, where the store cannot be read.
    pub fn settings(&self) -> Settings {
        self.store.settings().unwrap_or_default()
    }

    pub fn language(&self) -> Language {
        self.settings().language_on(&self.machine)
    }

    pub(crate) fn recipes(&self) -> Arc<Recipes> {
        self.recipes.read().clone()
    }

    /// Reads the user's own recipes again.
    pub(crate) fn reload_recipes(&self) {
        *self.recipes.write() = Arc::new(Recipes::load(&self.machine));
    }
}

/// Runs `work` off the async threads, where it would add to the handshake times being measured.
pub(crate) async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(result) => result,
        Err(fault) if fault.is_panic() => std::panic::resume_unwind(fault.into_panic()),
        // The runtime is shutting down, and will drop this future.
        Err(_) => std::future::pending().await,
    }
}
