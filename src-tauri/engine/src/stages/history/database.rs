//! Opens, migrates and, when it is damaged or out of reach, replaces the SQLite file.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io};

use chrono::Utc;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use rusqlite_migration::{M, Migrations};

use super::{StoreError, Trouble};
use crate::model::files::{create_private_folder, open_private_file};

pub(super) const FILE_NAME: &str = "trilight.sqlite";
const STEPS: &[M<'static>] = &[M::up(include_str!("migrations/1.sql")), M::up(include_str!("migrations/2.sql"))];
const HEADER: &[u8] = b"SQLite format 3\0";
pub(super) const BUSY_WAIT: Duration = Duration::from_secs(10);
/// Folding the log into the file costs two disk flushes, so a short run leaves a small log to the next one.
const LARGEST_LOG_LEFT: u64 = 512 * 1024;

pub(super) struct Database {
    connection: Connection,
    folder: PathBuf,
    in_memory: bool,
    set_aside: Option<PathBuf>,
    write_fault: Option<String>,
}

impl Database {
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let (connection, folder) = (Connection::open_in_memory()?, folder.to_owned());
        let mut database = Self { connection, folder, in_memory: true, set_aside: None, write_fault: None };
        let opened = match database.connect() {
            Err(fault) if is_damage(&fault) => database.start_afresh(),
            other => other,
        };
        match opened {
            Ok(()) => {}
            Err(newer @ StoreError::Newer { .. }) => return Err(newer),
            Err(fault) => database.live_in_memory(&fault)?,
        }
        Ok(database)
    }

    pub fn troubles(&self) -> Vec<Trouble> {
        let set_aside = self.set_aside.clone().map(|kept_as| Trouble::SetAside { kept_as });
        let not_saving =
            self.write_fault.clone().map(|cause| Trouble::NotSaving { folder: self.folder.clone(), cause });
        set_aside.into_iter().chain(not_saving).collect()
    }

    pub fn is_lasting(&self) -> bool {
        !self.in_memory
    }

    pub fn attempt<T>(
        &mut self,
        mut work: impl FnMut(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        match work(&mut self.connection).map_err(StoreError::from) {
            Err(fault) if is_damage(&fault) && !self.in_memory => {
                self.start_afresh().or_else(|fault| self.live_in_memory(&fault))?;
                Ok(work(&mut self.connection)?)
            }
            other => other,
        }
    }

    pub fn attempt_write<T>(
        &mut self,
        work: impl FnMut(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T, StoreError> {
        let result = self.attempt(work);
        if !self.in_memory {
            self.write_fault = result.as_ref().err().map(ToString::to_string);
        }
        result
    }

    fn path(&self, suffix: &str) -> PathBuf {
        self.folder.join(format!("{FILE_NAME}{suffix}"))
    }

    fn connect(&mut self) -> Result<(), StoreError> {
        let path = self.path("");
        create_private_folder(&self.folder)?;
        // With a log beside it, SQLite would read a destroyed file without complaint, and later write over it.
        let mut start = Vec::new();
        open_private_file(&path)?.take(HEADER.len() as u64).read_to_end(&mut start)?;
        if !start.is_empty() && start != HEADER {
            return Err(io::Error::from(io::ErrorKind::InvalidData).into());
        }
        let mut connection = Connection::open(&path)?;
        connection.busy_timeout(BUSY_WAIT)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        if format_of(&connection, &path)? < STEPS.len() {
            // Two processes that start together must not both migrate.
            let turn = open_private_file(&self.folder.join("migration.lock"))?;
            turn.lock()?;
            connection.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;")?;
            Migrations::from_slice(STEPS).to_latest(&mut connection)?;
        }
        connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -512;")?;
        (self.connection, self.in_memory) = (connection, false);
        Ok(())
    }

    fn start_afresh(&mut self) -> Result<(), StoreError> {
        (self.connection, self.in_memory) = (Connection::open_in_memory()?, true);
        let kept = format!(".damaged-{}", Utc::now().format("%Y%m%dT%H%M%S%3f"));
        fs::rename(self.path(""), self.path(&kept))?;
        for log in ["-wal", "-shm"].into_iter().filter(|log| self.path(log).exists()) {
            fs::rename(self.path(log), self.path(&format!("{kept}{log}")))?;
        }
        self.set_aside = Some(self.path(&kept));
        self.connect()
    }

    /// Approvals, saved checks and caps still hold where the file can at least be read.
    fn live_in_memory(&mut self, fault: &StoreError) -> Result<(), StoreError> {
        let mut connection = Connection::open_in_memory()?;
        match self.copy_into(&mut connection) {
            Err(newer @ StoreError::Newer { .. }) => return Err(newer),
            Err(_) => connection = Connection::open_in_memory()?,
            Ok(()) => {}
        }
        Migrations::from_slice(STEPS).to_latest(&mut connection)?;
        (self.connection, self.in_memory, self.write_fault) = (connection, true, Some(fault.to_string()));
        Ok(())
    }

    fn copy_into(&self, memory: &mut Connection) -> Result<(), StoreError> {
        let source = Connection::open_with_flags(self.path(""), OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        format_of(&source, &self.path(""))?;
        Ok(rusqlite::backup::Backup::new(&source, memory)?.run_to_completion(i32::MAX, Duration::ZERO, None)?)
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        if !self.in_memory && fs::metadata(self.path("-wal")).is_ok_and(|log| log.len() > LARGEST_LOG_LEFT) {
            // If this fails, the log only stays for the next process.
            self.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false).ok();
        }
    }
}

fn format_of(connection: &Connection, path: &Path) -> Result<usize, StoreError> {
    let found = connection.pragma_query_value(None, "user_version", |row| row.get::<_, u32>(0))? as usize;
    if found > STEPS.len() { Err(StoreError::Newer { path: path.to_owned(), found }) } else { Ok(found) }
}

fn is_damage(fault: &StoreError) -> bool {
    match fault {
        StoreError::Sqlite(fault) => {
            matches!(fault.sqlite_error_code(), Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
        }
        StoreError::Io(fault) => fault.kind() == io::ErrorKind::InvalidData,
        StoreError::Newer { .. } | StoreError::Migration(_) => false,
    }
}
