//! What a door asks of `fix`, and how it speaks for the user meanwhile.

use crate::app::error::Error;
use crate::app::progress::ProbeEvent;
use crate::app::repair::{Applied, Kind, Proposal};
use crate::model::Query;

#[derive(Debug, Clone)]
pub struct FixRequest {
    pub query: Query,
    /// Names or ids. None at all means every server, and the files themselves.
    pub names: Vec<String>,
    /// The user has agreed beforehand.
    pub yes: bool,
    /// The kinds of repair to offer. None at all means every kind.
    pub only: Vec<Kind>,
    /// Offer only the repair with this id, which an earlier run showed.
    pub id: Option<String>,
    /// Offer newer versions of what Trilight installed, in place of repairs.
    pub update: bool,
}

/// An error from any of these ends the run.
pub trait Dialogue: Sync {
    type Error: From<Error>;

    fn probing(&self, event: ProbeEvent<'_>);

    /// Shows a repair with its diff.
    fn offer(&self, proposal: &Proposal) -> Result<(), Self::Error>;

    /// Whether the user agrees to the repair just offered. `false` where nobody can be asked.
    fn agrees(&self) -> Result<bool, Self::Error>;

    /// The repair just offered is being tried, which takes as long as a probe.
    fn applying(&self);

    fn applied(&self, outcome: &Applied) -> Result<(), Self::Error>;
}
