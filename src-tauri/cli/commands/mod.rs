//! One file for each command: its arguments, and a `run`.

pub mod accept;
pub mod approve;
pub mod bundle;
pub mod check;
pub mod completions;
pub mod explain;
pub mod fix;
pub mod history;
pub mod list;
pub mod login;
pub mod logout;
pub mod mcp;
pub mod prove;
pub mod schema;
pub mod set;
pub mod settings;
pub mod status;
pub mod undo;
pub mod usage;
pub mod watch;
pub mod wrap;
