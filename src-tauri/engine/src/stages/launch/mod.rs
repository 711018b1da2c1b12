//! Turns a registration into the launch that its client would make.

mod details;
mod elsewhere;
mod limit;
pub(crate) mod lookup;
mod oauth;
mod paste;
mod planner;
mod search_path;
#[cfg(test)]
mod tests;
mod values;
mod windows;

pub use details::{LaunchDetails, ValueDetails};
pub(crate) use elsewhere::installed_elsewhere;
pub(crate) use paste::quoted;
pub(crate) use planner::Planner;
