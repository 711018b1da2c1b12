//! The MCP servers that Trilight itself offers: the wrapper and the demo's samples.

pub mod samples;
mod serving;
pub mod wrap;
