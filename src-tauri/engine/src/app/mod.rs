//! What a user does. The command line, the window and any other door only parse, call this floor and draw.

pub mod bundle;
pub mod deep_check;
pub mod monitor;
pub mod repair;
pub mod report;
