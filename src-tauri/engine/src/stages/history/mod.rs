//! Everything that Trilight keeps, in one SQLite file that several of its processes can write at once.

mod columns;
mod database;
mod key;
mod known_tools;
mod probes;
mod records;
mod retention;
mod revisions;
mod servers;
mod settings;
#[cfg(test)]
mod tests;
mod told;
mod usage;

use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use rusqlite::{Connection, ErrorCode, Transaction, TransactionBehavior};

use self::database::{BUSY_WAIT, Database};
pub use self::key::Key;
pub use self::probes::Recorded;
pub(crate) use self::records::{Harvest, NewUse, USES_KEPT, Unclaimed};
pub use self::retention::Day;
pub use self::servers::{Approval, LastCall, Mode, Outage, Preferences, Record, SavedCheck, ScheduleState};
pub use self::settings::{ExtraFile, Settings};
pub use self::usage::CallCount;
use crate::model::i18n::Language;

const RETRY_EVERY: Duration = Duration::from_millis(2);

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{} was written by a newer Trilight (format {found}); it was left untouched", .path.display())]
    Newer { path: PathBuf, found: usize },
    #[error("{0}")]
    Sqlite(#[from] rusqlite::Error),
    #[error("{0}")]
    Migration(#[from] rusqlite_migration::Error),
    #[error("{0}")]
    Io(#[from] std::io::Error),
}

impl StoreError {
    fn is_busy(&self) -> bool {
        matches!(self, Self::Sqlite(fault) if fault.sqlite_error_code() == Some(ErrorCode::DatabaseBusy))
    }

    pub fn message(&self, language: Language) -> String {
        match self {
            Self::Newer { path, found } => {
                language.format("store-newer", &[("path", &path.display()), ("found", found)])
            }
            cause => language.format("store-failed", &[("cause", cause)]),
        }
    }
}

/// A fault of the store that did not stop the work.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Trouble {
    SetAside { kept_as: PathBuf },
    NotSaving { folder: PathBuf, cause: String },
}

impl Trouble {
    pub fn message(&self, language: Language) -> String {
        match self {
            Self::SetAside { kept_as } => language.format("store-set-aside", &[("path", &kept_as.display())]),
            Self::NotSaving { folder, cause } => {
                language.format("store-not-saving", &[("path", &folder.display()), ("cause", cause)])
            }
        }
    }
}

pub struct Store {
    database: Mutex<Database>,
    folder: PathBuf,
    key: Key,
}

impl Store {
    /// Fails only on a newer format. A damaged file is set aside, and without a usable disk the store lives
    /// in memory; [`Store::troubles`] tells of both.
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let database = Database::open(folder)?;
        Ok(Self { database: Mutex::new(database), folder: folder.to_owned(), key: Key::load(folder)? })
    }

    pub fn key(&self) -> &Key {
        &self.key
    }

    pub fn troubles(&self) -> Vec<Trouble> {
        self.lock().troubles()
    }

    /// Whether what is written now will be there for the next process.
    pub fn is_lasting(&self) -> bool {
        self.lock().is_lasting()
    }

    /// Changes whenever another process has written, or another file has taken this one's place.
    pub fn foreign_version(&self) -> Result<i64, StoreError> {
        let in_this_file: i64 = self.read(|db| db.pragma_query_value(None, "data_version", |row| row.get(0)))?;
        Ok((i64::from(self.generation()) << 32) + in_this_file)
    }

    /// Changes when another file has taken this one's place. The key may be another too, and so every fingerprint.
    pub fn generation(&self) -> u32 {
        self.lock().generation()
    }

    pub(crate) fn read<T>(&self, mut query: impl FnMut(&Connection) -> rusqlite::Result<T>) -> Result<T, StoreError> {
        self.present_database()?.attempt(|db| query(db))
    }

    /// Runs `change` in one transaction. It runs again if the file turns out to be damaged.
    pub(crate) fn write<T>(
        &self,
        mut change: impl FnMut(&Transaction<'_>) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        let deadline = Instant::now() + BUSY_WAIT;
        loop {
            let result = self.present_database()?.attempt_write(|db| {
                let transaction = begin_at_once(db)?;
                let result = change(&transaction)?;
                transaction.commit()?;
                Ok(result)
            });
            // Another process is writing. The wait is here, with the lock let go, so that it holds up no reader.
            match result {
                Err(fault) if fault.is_busy() && Instant::now() < deadline => sleep(RETRY_EVERY),
                result => return result,
            }
        }
    }

    fn present_database(&self) -> Result<MutexGuard<'_, Database>, StoreError> {
        let mut database = self.lock();
        let generation = database.generation();
        database.follow_the_file()?;
        if database.generation() != generation {
            self.key.share_through(&self.folder);
        }
        Ok(database)
    }

    fn lock(&self) -> MutexGuard<'_, Database> {
        self.database.lock()
    }
}

/// Fails at once if another process is writing.
fn begin_at_once(db: &Connection) -> rusqlite::Result<Transaction<'_>> {
    db.busy_timeout(Duration::ZERO)?;
    let transaction = Transaction::new_unchecked(db, TransactionBehavior::Immediate);
    db.busy_timeout(BUSY_WAIT)?;
    transaction
}
