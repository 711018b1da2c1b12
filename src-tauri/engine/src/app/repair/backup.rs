//! A private copy of a file before and after each repair. Backups hold secrets, and are never exported.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};

use super::Kind;
use crate::model::files::{create_private_folder, open_private_file};
use crate::model::machine::Machine;
use crate::model::{ClientId, Format};

const MOST_KEPT: usize = 30;
const RECORD: &str = "repair.json";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Record {
    pub at: DateTime<Utc>,
    pub kinds: Vec<Kind>,
    pub client: ClientId,
    pub file: PathBuf,
    pub format: Format,
    /// The ids of the servers that it was for.
    pub servers: Vec<String>,
    /// Their projects, without which they may not be found from another folder.
    pub projects: Vec<PathBuf>,
    /// The file that was read alone.
    pub named_file: Option<PathBuf>,
}

pub(super) struct Backup {
    pub record: Record,
    folder: PathBuf,
}

fn root(machine: &Machine) -> PathBuf {
    machine.data_dir.join("backups")
}

/// Held while a repair or an undo writes, so that two of Trilight's processes take turns.
pub(super) fn lock(machine: &Machine) -> io::Result<File> {
    create_private_folder(&root(machine))?;
    let file = open_private_file(&root(machine).join("lock"))?;
    file.lock()?;
    Ok(file)
}

/// Newest first, finished or not.
fn folders(machine: &Machine) -> Vec<(u64, PathBuf)> {
    let entries = fs::read_dir(root(machine)).into_iter().flatten().flatten();
    let mut folders: Vec<_> =
        entries.filter_map(|entry| Some((entry.file_name().to_str()?.parse().ok()?, entry.path()))).collect();
    folders.sort_by(|a, b| b.cmp(a));
    folders
}

impl Backup {
    /// Newest first.
    pub fn all(machine: &Machine) -> impl Iterator<Item = Self> + use<> {
        folders(machine).into_iter().filter_map(|(_, folder)| {
            Some(Self { record: serde_json::from_slice(&fs::read(folder.join(RECORD)).ok()?).ok()?, folder })
        })
    }

    /// `before` is `None` for a file that the repair creates. The record goes last, and makes the backup count.
    pub fn save(machine: &Machine, record: Record, before: Option<&[u8]>, after: &[u8]) -> io::Result<Self> {
        let earlier = folders(machine);
        let folder = root(machine).join(format!("{:06}", earlier.first().map_or(1, |(number, _)| number + 1)));
        let described = serde_json::to_vec_pretty(&record)?;
        let backup = Self { record, folder };
        let files = [("before", before), ("after", Some(after)), (RECORD, Some(&described[..]))];
        let written = create_private_folder(&backup.folder).and_then(|()| {
            let present = files.into_iter().filter_map(|(name, content)| Some((backup.folder.join(name), content?)));
            present.into_iter().try_for_each(|(path, content)| write_private(&path, content))
        });
        if let Err(error) = written {
            backup.discard();
            return Err(error);
        }
        for (_, oldest) in earlier.iter().skip(MOST_KEPT - 1) {
            let _ = fs::remove_dir_all(oldest);
        }
        Ok(backup)
    }

    pub fn before_path(&self) -> PathBuf {
        self.folder.join("before")
    }

    pub fn after(&self) -> io::Result<Vec<u8>> {
        fs::read(self.folder.join("after"))
    }

    pub fn discard(self) {
        let _ = fs::remove_dir_all(self.folder);
    }
}

pub(super) fn write_private(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = open_private_file(path)?;
    file.write_all(content)?;
    file.sync_all()
}
