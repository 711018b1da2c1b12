//! Looks at the machine on behalf of `diagnose`, which may not.

use crate::diagnose::Case;
use crate::machine::Machine;

#[derive(Debug, Clone, Default)]
pub struct Facts {}

/// Looks only for what this case calls for, so a healthy server costs next to nothing. Blocks.
pub fn gather(_machine: &Machine, _case: &Case<'_>) -> Facts {
    Facts::default()
}
