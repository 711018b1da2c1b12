//! Reads the calls that clients have recorded. Each client's own format is with its other rules, in `clients`.
//!
//! The formats are nobody's promise, so whatever is not understood is skipped.

mod database;
mod files;
mod lines;
pub(crate) mod naming;
#[cfg(test)]
mod tests;

use std::io;

pub(crate) use self::files::{RecordFile, Stamp};
use crate::model::machine::Machine;
use crate::model::{ClientId, RecordKind};
use crate::stages::clients::rules::records::{Found, Reader};
pub(crate) use crate::stages::clients::rules::records::{Place, Records};
use crate::stages::clients::{rules_of, with_shell_settings};

/// How far a file has been read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Position {
    /// Of the file as it was then.
    pub stamp: Stamp,
    /// Where to go on: an offset in lines, or a database's own mark.
    pub mark: i64,
}

/// One kind of record of one client, at one place on this machine.
#[derive(Clone)]
pub(crate) struct Source {
    pub client: ClientId,
    pub records: &'static Records,
    pub place: Place,
}

/// The kinds of record of a client that may be read.
pub(crate) fn readable(client: ClientId, transcripts: bool) -> impl Iterator<Item = &'static Records> {
    rules_of(client).records.iter().filter(move |records| transcripts || records.kind == RecordKind::Log)
}

/// Touches no file.
pub(crate) fn sources(machine: &Machine, clients: impl Iterator<Item = ClientId>, transcripts: bool) -> Vec<Source> {
    let machine = with_shell_settings(machine);
    let mut sources = Vec::new();
    for client in clients {
        for records in readable(client, transcripts) {
            sources.extend((records.places)(&machine).into_iter().map(|place| Source { client, records, place }));
        }
    }
    sources
}

/// The files of these sources, the one written last first.
pub(crate) fn files(sources: &[Source]) -> Vec<RecordFile> {
    let mut files: Vec<_> = sources.iter().flat_map(files::of).collect();
    files.sort_by_key(|file| std::cmp::Reverse(file.stamp.modified_ms));
    files
}

/// Hands on each record that has been added since `before`, and perhaps a few earlier ones again.
pub(crate) fn read(file: &RecordFile, before: Option<Position>, found: Found<'_>) -> io::Result<Position> {
    let mark = match file.records.reader {
        Reader::Lines { markers, read } => {
            // A file that changed without growing was written anew.
            let appended_to = before.filter(|before| before.stamp.size < file.stamp.size);
            let start = appended_to.map_or(0, |before| before.mark.unsigned_abs());
            lines::read(&file.path, start, markers, read, found)?.cast_signed()
        }
        Reader::Database(read) => {
            let mark = before.map_or(0, |before| before.mark);
            database::open(&file.path).and_then(|database| read(&database, mark, found)).map_err(io::Error::other)?
        }
    };
    Ok(Position { stamp: file.stamp, mark })
}
