//! Why a request was not carried out. A broken server is a result, and no error.

use crate::engine::NameError;
use crate::stages::history::StoreError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Name(#[from] NameError),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("a call needs the name of the server that it is meant for")]
    NameNeeded,
    #[error("no repair has the id {0}")]
    UnknownRepair(String),
}
