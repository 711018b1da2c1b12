//! Only one process holds the schedule. The system frees its lock however it ends.

use std::collections::HashSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::Role;
use crate::engine::Survey;
use crate::model::files::open_private_file;

pub(super) struct Lease {
    folder: PathBuf,
    held: Option<File>,
    announced: Option<HashSet<String>>,
}

impl Lease {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), held: None, announced: None }
    }

    /// Where no lock can be had at all, as on a read-only disk, every monitor leads.
    pub fn claim(&mut self) -> Role {
        if let (None, Ok(file)) = (&self.held, open_private_file(&self.folder.join("schedule.lock"))) {
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => return Role::Following,
                _ => self.held = Some(file),
            }
        }
        Role::Leading
    }

    pub fn release(&mut self) {
        (self.held, self.announced) = (None, None);
    }

    /// Tells followers which servers this monitor sees. One started with other flags probes the rest itself.
    pub fn announce(&mut self, survey: &Survey) {
        let scheduled = survey.servers.iter().filter(|server| server.is_scheduled());
        let ids: HashSet<String> = scheduled.map(|server| server.id.clone()).collect();
        if self.announced.as_ref() != Some(&ids) {
            let (draft, path) = (self.folder.join("schedule.new"), self.folder.join("schedule.json"));
            let written = fs::write(&draft, serde_json::json!(ids).to_string()).and_then(|()| fs::rename(draft, path));
            self.announced = written.is_ok().then_some(ids);
        }
    }

    /// The servers that the leader has announced.
    pub fn covered(&self) -> HashSet<String> {
        let bytes = fs::read(self.folder.join("schedule.json")).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }
}
