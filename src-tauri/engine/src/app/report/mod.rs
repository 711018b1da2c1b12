//! What the engine's results look like from outside: the JSON document, the window's views and the chart.

mod approval;
mod changes;
mod chart;
mod document;
mod headline;
mod problem;
mod projects;
mod shared;
mod usage;
mod view;
mod words;

pub use approval::ApprovalRequest;
pub use changes::{Change, ConfigHistory, Difference};
pub(super) use chart::calls_chart;
pub use chart::{Chart, ChartPoint, Span};
pub use document::{FileEntry, History, Report, ServerEntry, WordedFinding};
pub use headline::Headline;
pub use shared::SharedNote;
pub use usage::{FailedCall, ServerUsage};
pub use view::{Activity, Dashboard, ServerDetail, ServerRow};
pub use words::{Tally, caption, summary};
pub(super) use words::{foreseen_call, warnings};
