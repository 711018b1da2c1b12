//! Reads each client's files by that client's rules.

use crate::machine::Machine;
use crate::model::{ClientId, Definition, Inventory, Query, Registration};

/// Every server that the clients on this machine know. Launches nothing, and never fails: bad input is a finding.
pub fn discover(_machine: &Machine, _query: &Query) -> Inventory {
    todo!()
}

/// A server given on the command line, under `client`'s rules.
pub fn unregistered(_client: ClientId, _definition: Definition) -> Registration {
    todo!()
}
