//! The `trilight` program, run as a user runs it, in a scratch home folder.

mod layers;
mod sandbox;
