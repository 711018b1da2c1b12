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

pub(super) struct LaunchLocks {
    folder: PathBuf,
    mutexes: Mutex<HashMap<String, Weak<tokio::sync::Mutex<()>>>>,
}

pub(super) struct LaunchLock {
    _across_processes: Option<File>,
    _in_process: OwnedMutexGuard<()>,
}

impl LaunchLocks {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, mutexes: Mutex::default() }
    }

    /// `digest` stands for a command with its arguments.
    pub async fn take(&self, digest: &str) -> LaunchLock {
        let in_process = self.mutex(digest).lock_owned().await;
        LaunchLock { _across_processes: self.lock_file(digest).await, _in_process: in_process }
    }

    fn mutex(&self, digest: &str) -> Arc<tokio::sync::Mutex<()>> {
        let mut mutexes = self.mutexes.lock();
        mutexes.get(digest).and_then(Weak::upgrade).unwrap_or_else(|| {
            mutexes.retain(|_, mutex| mutex.strong_count() > 0);
            let mutex = Arc::default();
            mutexes.insert(digest.to_owned(), Arc::downgrade(&mutex));
            mutex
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
