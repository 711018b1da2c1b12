//! Finds the files of a source, and tells whether one has changed without opening it.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use super::{Reader, Records, Source, database};
use crate::model::ClientId;

#[derive(Clone)]
pub(crate) struct RecordFile {
    pub client: ClientId,
    pub records: &'static Records,
    pub path: PathBuf,
    pub stamp: Stamp,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub size: i64,
    pub modified_ms: i64,
}

impl Stamp {
    /// Of a plain file only, since opening a pipe would block. A folder's listing is not asked, as on Windows it lags
    /// behind a file that is still open.
    fn of_file(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok().filter(Metadata::is_file)?;
        let modified = file.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Some(Self { size: file.len().try_into().ok()?, modified_ms: modified.as_millis().try_into().ok()? })
    }

    fn of(path: &Path, records: &Records) -> Option<Self> {
        let own = Self::of_file(path)?;
        let log = match records.reader {
            Reader::Lines { .. } => Self::default(),
            Reader::Database(_) => Self::of_file(&database::log_of(path)).unwrap_or_default(),
        };
        Some(Self { size: own.size + log.size, modified_ms: own.modified_ms.max(log.modified_ms) })
    }
}

impl RecordFile {
    pub fn has_changed(&self) -> bool {
        Stamp::of(&self.path, self.records).is_some_and(|stamp| stamp != self.stamp)
    }
}

pub(super) fn of(source: &Source) -> impl Iterator<Item = RecordFile> {
    let mut paths = vec![source.place.folder.clone()];
    for (depth, part) in source.place.pattern.iter().enumerate() {
        let is_last = depth + 1 == source.place.pattern.len();
        paths = paths.iter().flat_map(|folder| matching(folder, part, is_last)).collect();
    }
    paths.into_iter().filter_map(|path| {
        let stamp = Stamp::of(&path, source.records)?;
        Some(RecordFile { client: source.client, records: source.records, path, stamp })
    })
}

fn matching(folder: &Path, part: &str, is_last: bool) -> Vec<PathBuf> {
    let Some((start, end)) = part.split_once('*') else { return vec![folder.join(part)] };
    let fits = |entry: &fs::DirEntry| {
        let may_lead_on = is_last || entry.file_type().is_ok_and(|kind| !kind.is_file());
        may_lead_on && entry.file_name().to_str().is_some_and(|name| name.starts_with(start) && name.ends_with(end))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter(fits).map(|entry| entry.path()).collect()
}
