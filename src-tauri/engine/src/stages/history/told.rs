//! The config files whose error the user has been told of.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rusqlite::{Connection, OptionalExtension};

use super::columns::Json;
use super::{Store, StoreError};

fn load(db: &Connection) -> rusqlite::Result<BTreeSet<PathBuf>> {
    let mut select = db.prepare_cached("SELECT value FROM settings WHERE name = 'told-files'")?;
    Ok(select.query_row([], |row| row.get(0)).optional()?.map(|Json(paths)| paths).unwrap_or_default())
}

impl Store {
    pub fn told_files(&self) -> Result<BTreeSet<PathBuf>, StoreError> {
        self.read(load)
    }

    pub fn set_file_told(&self, path: &Path, is_told: bool) -> Result<(), StoreError> {
        self.write(|db| {
            let mut paths = load(db)?;
            paths.remove(path);
            paths.extend(is_told.then(|| path.to_owned()));
            db.execute("REPLACE INTO settings VALUES ('told-files', ?)", [Json(&paths)]).map(drop)
        })
    }
}
