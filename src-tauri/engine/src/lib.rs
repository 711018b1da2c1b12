//! Finds MCP servers, launches each as its client would, and proves launch, tools and one call apart.
//!
//! Data flows one way, and each stage has one type of [`model`] as its result:
//!
//! ```text
//! files ─ clients ─▶ Registration ─ launch ─▶ LaunchPlan ─ probe ─▶ Evidence ─ diagnose ─▶ Verdict ─▶ history
//! ```

pub mod bundle;
pub mod clients;
mod config;
pub mod deep_check;
pub mod diagnose;
pub mod engine;
mod files;
pub mod guard;
pub mod history;
pub mod i18n;
mod inspect;
pub mod launch;
pub mod machine;
pub mod model;
pub mod monitor;
mod names;
pub mod probe;
pub mod process;
mod recipes;
pub mod redact;
pub mod repair;
pub mod report;
pub mod samples;
mod serving;
mod text;
pub mod wrap;
