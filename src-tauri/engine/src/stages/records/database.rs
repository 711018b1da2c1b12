//! Opens a client's SQLite file without changing it or leaving anything beside it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};
use url::Url;

const BUSY_WAIT: Duration = Duration::from_millis(250);

/// The write-ahead log, which has the newest rows.
pub(super) fn log_of(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

pub(super) fn open(path: &Path) -> rusqlite::Result<Connection> {
    let database = match Url::from_file_path(path) {
        // With no log, the client has closed it, and an ordinary reader would make a log that it cannot remove.
        Ok(url) if !log_of(path).exists() && !url.has_host() => {
            let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
            Connection::open_with_flags(format!("{url}?immutable=1"), flags)?
        }
        _ => Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?,
    };
    database.busy_timeout(BUSY_WAIT)?;
    Ok(database)
}
