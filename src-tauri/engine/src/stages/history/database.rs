//! Opens and migrates the SQLite file, replaces it when it is damaged or out of reach, and follows it when another
//! takes its place.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use chrono::Utc;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use rusqlite_migration::{M, Migrations};

use super::{StoreError, Trouble};
use crate::model::files::{create_private_folder, file_id, open_private_file};

pub(super) const FILE_NAME: &str = "trilight.sqlite";
const STEPS: &[M<'static>] = &[
    M::up(include_str!("migrations/1.sql")),
    M::up(include_str!("migrations/2.sql")),
    M::up(include_str!("migrations/3.sql")),
    M::up(include_str!("migrations/4.sql")),
    M::up(include_str!("migrations/5.sql")),
];
const HEADER: &[u8] = b"SQLite format 3\0";
pub(super) const BUSY_WAIT: Duration = Duration::from_secs(10);
/// Folding the log into the file costs two disk flushes, so a short run leaves a small log to the next one.
const LARGEST_LOG_LEFT: u64 = 512 * 1024;
/// How often a store that lives in memory tries the disk again.
const RETRY_DISK_EVERY: Duration = Duration::from_secs(2);
/// What SQLite adds to the file's name for its log and the log's index.
const LOGS: [&str; 2] = ["-wal", "-shm"];

pub(super) struct Database {
    connection: Connection,
    folder: PathBuf,
    in_memory: bool,
    /// The file and its log, as they were opened.
    files: [Option<(u64, u64)>; 2],
    last_opened: Instant,
    generation: u32,
    set_aside: Option<PathBuf>,
    write_fault: Option<String>,
}

impl Database {
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let mut database = Self {
            connection: Connection::open_in_memory()?,
            folder: folder.to_owned(),
            in_memory: true,
            files: [None; 2],
            last_opened: Instant::now(),
            generation: 0,
            set_aside: None,
            write_fault: None,
        };
        database.connect_or_fall_back()?;
        Ok(database)
    }

    /// Counts the times that a file was opened.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// SQLite goes on writing to a file that was deleted or renamed, where no other process would see it.
    pub fn follow_the_file(&mut self) -> Result<(), StoreError> {
        if self.in_memory {
            if self.last_opened.elapsed() >= RETRY_DISK_EVERY && self.connect().is_ok() {
                self.write_fault = None;
            }
        } else if self.files != self.files_now() {
            tracing::warn!("the database was deleted or replaced, and is opened anew");
            self.disconnect()?;
            if let Err(fault) = self.connect_or_fall_back() {
                self.use_memory(Connection::open_in_memory()?, &fault)?;
            }
        }
        Ok(())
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

    fn files_now(&self) -> [Option<(u64, u64)>; 2] {
        ["", "-wal"].map(|suffix| file_id(&self.path(suffix)))
    }

    /// Only one process at a time creates, migrates or sets aside the file.
    fn lock_folder(&self) -> io::Result<File> {
        let lock = open_private_file(&self.folder.join("migration.lock"))?;
        lock.lock()?;
        Ok(lock)
    }

    fn connect_or_fall_back(&mut self) -> Result<(), StoreError> {
        let opened = match self.connect() {
            Err(fault) if is_damage(&fault) => self.start_afresh(),
            other => other,
        };
        match opened {
            Err(StoreError::Newer { .. }) | Ok(()) => opened,
            Err(fault) => self.live_in_memory(&fault),
        }
    }

    fn connect(&mut self) -> Result<(), StoreError> {
        let path = self.path("");
        self.last_opened = Instant::now();
        create_private_folder(&self.folder)?;
        let _lock = self.lock_folder()?;
        // With a log beside it, SQLite would read a destroyed file without complaint, and later write over it.
        let mut start = Vec::new();
        open_private_file(&path)?.take(HEADER.len() as u64).read_to_end(&mut start)?;
        self.files = self.files_now();
        if start.is_empty() {
            // They are a deleted file's, which another process may still have open.
            LOGS.map(|log| self.path(log)).iter().filter(|log| log.exists()).try_for_each(fs::remove_file)?;
        } else if start != HEADER {
            return Err(io::Error::from(io::ErrorKind::InvalidData).into());
        }
        let mut connection = Connection::open(&path)?;
        connection.busy_timeout(BUSY_WAIT)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        if format_of(&connection, &path)? < STEPS.len() {
            connection.execute_batch("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL;")?;
            Migrations::from_slice(STEPS).to_latest(&mut connection)?;
        }
        connection.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA cache_size = -512;")?;
        (self.connection, self.in_memory) = (connection, false);
        self.files[1] = file_id(&self.path("-wal"));
        self.generation += 1;
        Ok(())
    }

    fn disconnect(&mut self) -> Result<(), StoreError> {
        (self.connection, self.in_memory) = (Connection::open_in_memory()?, true);
        Ok(())
    }

    fn start_afresh(&mut self) -> Result<(), StoreError> {
        self.disconnect()?;
        let lock = self.lock_folder()?;
        // Another process may have met the same damage, and begun a new file already.
        if self.files[0] == file_id(&self.path("")) {
            let kept = format!(".damaged-{}", Utc::now().format("%Y%m%dT%H%M%S%3f"));
            fs::rename(self.path(""), self.path(&kept))?;
            for log in LOGS.into_iter().filter(|log| self.path(log).exists()) {
                fs::rename(self.path(log), self.path(&format!("{kept}{log}")))?;
            }
            self.set_aside = Some(self.path(&kept));
        }
        drop(lock);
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
        self.use_memory(connection, fault)
    }

    fn use_memory(&mut self, mut connection: Connection, fault: &StoreError) -> Result<(), StoreError> {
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
