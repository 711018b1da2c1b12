//! The `trilight` program, run as a user runs it, in a scratch home folder.

mod layers;
#[cfg(unix)]
mod published;
#[cfg(unix)]
mod recipes;
mod sandbox;
