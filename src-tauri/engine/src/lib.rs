//! Finds MCP servers, launches each as its client would, and proves launch, tools and one call apart.
//!
//! This crate is internal to Trilight. It is not published, and its paths change without notice.
//!
//! It has four floors, and code uses only the floors below its own:
//!
//! | Floor | Holds |
//! |---|---|
//! | [`app`] | One function for each thing a user does |
//! | `engine` | Joins the stages for one server, and alone holds the store |
//! | `stages` | One step each, from a client's files to the history |
//! | [`model`] | The stages' types, and plain helpers |
//!
//! The two in the middle are private, so a door can reach them only through [`app`].
//! [`serve`] stands beside them, with the MCP servers that Trilight itself offers.

pub mod app;
mod engine;
pub mod model;
pub mod serve;
mod stages;
