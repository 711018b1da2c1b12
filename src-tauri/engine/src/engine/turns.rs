//! Probes of the same command run in turn, in this process and across processes, so that two copies of
//! Trilight's own never meet on a port or a lock.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio::sync::OwnedMutexGuard;

use crate::model::files::{create_private_folder, open_private_file};

const TRY_EVERY: Duration = Duration::from_millis(20);
/// Another process's probe of a hung server can take minutes; past this, the risk of meeting it is the lesser harm.
const LONGEST_WAIT: Duration = Duration::from_secs(15);

pub(super) struct Turns {
    folder: PathBuf,
    lines: Mutex<HashMap<String, Weak<tokio::sync::Mutex<()>>>>,
}

pub(super) struct Turn {
    _across_processes: Option<File>,
    _in_process: OwnedMutexGuard<()>,
}

impl Turns {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, lines: Mutex::default() }
    }

    /// `digest` stands for a command with its arguments.
    pub async fn take(&self, digest: &str) -> Turn {
        let in_process = self.line(digest).lock_owned().await;
        Turn { _across_processes: self.lock_file(digest).await, _in_process: in_process }
    }

    fn line(&self, digest: &str) -> Arc<tokio::sync::Mutex<()>> {
        let mut lines = self.lines.lock();
        lines.get(digest).and_then(Weak::upgrade).unwrap_or_else(|| {
            lines.retain(|_, line| line.strong_count() > 0);
            let line = Arc::default();
            lines.insert(digest.to_owned(), Arc::downgrade(&line));
            line
        })
    }

    async fn lock_file(&self, digest: &str) -> Option<File> {
        let path = self.folder.join(digest);
        let file = open_private_file(&path)
            .or_else(|_| create_private_folder(&self.folder).and_then(|()| open_private_file(&path)))
            .ok()?;
        let began = Instant::now();
        while matches!(file.try_lock(), Err(TryLockError::WouldBlock)) && began.elapsed() < LONGEST_WAIT {
            tokio::time::sleep(TRY_EVERY).await;
        }
        Some(file)
    }
}
