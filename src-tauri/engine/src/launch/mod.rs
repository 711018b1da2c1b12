//! Turns a registration into the launch that its client would make.

mod ambient;
mod details;
mod elsewhere;
mod limit;
pub(crate) mod lookup;
pub(crate) mod package;
mod paste;
mod planner;
mod search_path;
#[cfg(test)]
mod tests;
mod values;

pub(crate) use ambient::terminal_environment;
pub use details::{LaunchDetails, ValueDetails};
pub(crate) use elsewhere::installed_elsewhere;
pub(crate) use package::cold_plan;
pub(crate) use paste::quoted;
pub(crate) use planner::Planner;
