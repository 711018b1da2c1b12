//! Data flows one way, and each stage has one type of [`model`](crate::model) as its result:
//!
//! ```text
//! files ─ clients ─▶ Registration ─ launch ─▶ LaunchPlan ─ probe ─▶ Evidence ─ diagnose ─▶ Verdict ─▶ history
//! ```

pub(crate) mod ambient;
pub mod clients;
pub(crate) mod command;
pub(crate) mod config;
pub mod diagnose;
pub mod history;
pub(crate) mod inspect;
pub mod launch;
pub mod log;
pub(crate) mod observer;
pub mod probe;
pub mod process;
pub(crate) mod recipes;
pub(crate) mod records;
pub(crate) mod shim;
