//! The bare probe and sign-in, with no diagnosis and no store, for the client that the protocol's conformance suite runs.

pub use crate::stages::probe::{Login, Request, run};
