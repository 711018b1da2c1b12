//! The `trilight` program, run as a user runs it, in a scratch home folder.

mod layers;
mod processes;
mod protocol;
#[cfg(unix)]
mod published;
#[cfg(unix)]
mod recipes;
mod sandbox;
mod tether;
#[cfg(windows)]
mod windows;
mod wrap;
