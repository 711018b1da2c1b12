//! The types that pass between the engine's stages. No logic that needs the machine lives here.

mod call;
mod client;
mod environment;
mod evidence;
mod finding;
mod http_fault;
mod plan;
mod registration;
mod verdict;

pub use call::*;
pub use client::*;
pub use environment::*;
pub use evidence::*;
pub use finding::*;
pub use http_fault::*;
pub use plan::*;
pub use registration::*;
pub use verdict::*;
