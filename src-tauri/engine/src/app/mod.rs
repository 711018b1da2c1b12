//! What a user does. The command line, the window and any other door only parse, call this floor and draw.
//!
//! A door opens an [`App`], which has a function for each of these, in a file of its own:
//!
//! | To | Files |
//! |---|---|
//! | See where servers stand | `list`, `status`, `history`, `usage`, `explain`, `next_step` |
//! | Probe them | `check`, `recheck`, `probe`, `call`, `prove`, `watch`, [`deep_check`] |
//! | Choose | `approve`, `accept` with `tool_diff`, `set`, `settings` |
//! | Sign in | `login`, `logout` |
//! | Mend | [`fix`], `undo` |
//! | Ask for help | `export` |
//!
//! [`monitor`], [`repair`], [`report`] and [`bundle`] hold what those functions need. The floors below are private, so
//! the types of theirs that a door draws are exported from here.

mod accept;
mod approve;
pub mod bundle;
mod call;
mod check;
pub mod conformance;
pub mod deep_check;
mod error;
mod explain;
mod export;
pub mod fix;
mod handle;
mod history;
mod list;
mod login;
mod logout;
pub mod monitor;
mod next_step;
mod probe;
mod progress;
mod prove;
mod recheck;
pub mod repair;
pub mod report;
mod results;
mod set;
mod settings;
mod status;
mod survey;
mod tool_diff;
mod undo;
mod usage;
mod watch;

pub use self::accept::Accepted;
pub use self::approve::Approved;
pub use self::call::Trial;
pub use self::check::{CheckRequest, Checked, Saving, Target};
pub use self::error::Error;
pub use self::explain::{Explanation, explain, explain_briefly};
pub use self::export::Export;
pub use self::handle::App;
pub use self::login::{LoginFailure, LoginOptions, PendingLogin};
pub use self::probe::ProbeKind;
pub use self::progress::{OnProbeEvent, ProbeEvent};
pub use self::prove::{Offer, Offered, ProofTally};
pub use self::results::Results;
pub use self::set::{Monitoring, ServerChange};
pub use self::settings::{SettingsEdit, assumed_limits};
pub use self::status::ServerPage;
pub use self::tool_diff::ToolDiff;
pub use self::undo::Undone;
pub use crate::engine::{Attention, Coverage, NameError, Server, Status, Survey, SurveyedFile};
pub use crate::stages::clients::{limit_is_assumed, usual_file};
pub use crate::stages::history::{Mode, Settings, StoreError};
pub use crate::stages::launch::{LaunchDetails, ValueDetails};
pub use crate::stages::log::start as start_log;
pub use crate::stages::process::become_guardian_if_asked;
