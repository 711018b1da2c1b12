//! The one reader of a command line.

pub(crate) mod package;
