//! A stand-in is a copy of `trilight.exe` under another program's name, such as `gemini.exe`, for a server that cannot
//! start `gemini.cmd`. It lives alone in a folder at the end of that server's PATH, beside a marker.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use crate::model::files::{children, create_private_folder};
use crate::model::machine::Machine;

/// It tells the copy what it is, and holds the size and time of the file that it was copied from.
const MARKER: &str = "trilight-stand-in";
/// A running program can be renamed, but neither replaced nor deleted.
const SET_ASIDE: &str = "old";

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct StandIn {
    pub folder: PathBuf,
}

pub(crate) fn root(machine: &Machine) -> PathBuf {
    machine.data_dir.join("stand-ins")
}

pub(crate) fn is_its_folder(folder: &Path) -> bool {
    folder.join(MARKER).is_file()
}

/// The command-line program, also when the window is the one that asks.
fn original() -> io::Result<PathBuf> {
    let own = std::env::current_exe()?;
    let is_desktop = own.file_stem().is_some_and(|name| name == "trilight-desktop");
    Ok(if is_desktop { own.with_file_name(format!("trilight{}", std::env::consts::EXE_SUFFIX)) } else { own })
}

impl StandIn {
    /// `program` must be a plain name.
    pub fn of(machine: &Machine, program: &str) -> Self {
        Self { folder: root(machine).join(program) }
    }

    pub fn all(machine: &Machine) -> impl Iterator<Item = Self> + use<> {
        children(&root(machine)).filter(|folder| is_its_folder(folder)).map(|folder| Self { folder })
    }

    pub fn program(&self) -> String {
        self.folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    fn file(&self) -> PathBuf {
        self.folder.join(format!("{}.exe", self.program()))
    }

    /// Makes the copy, unless it is there and of this very Trilight.
    pub fn install(&self) -> io::Result<()> {
        let original = original()?;
        let metadata = fs::metadata(&original)?;
        let seconds = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
        let (marker, stamp) = (self.folder.join(MARKER), format!("{} {seconds}", metadata.len()));
        if self.file().is_file() && fs::read_to_string(&marker).is_ok_and(|known| known == stamp) {
            return Ok(());
        }
        create_private_folder(&self.folder)?;
        // Without the marker, the copy would take a server's arguments for Trilight's own.
        fs::write(&marker, "")?;
        let draft = tempfile::NamedTempFile::new_in(&self.folder)?.into_temp_path();
        fs::copy(&original, &draft)?;
        self.set_aside()?;
        fs::rename(&draft, self.file())?;
        fs::write(&marker, stamp)
    }

    pub fn remove(&self) -> io::Result<()> {
        self.set_aside()?;
        fs::remove_dir_all(&self.folder)
    }

    fn set_aside(&self) -> io::Result<()> {
        let unique = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
        let aside = self.folder.with_file_name(format!("{unique:016x}.{SET_ASIDE}"));
        match fs::rename(self.file(), &aside) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            moved => moved.map(|()| discard(&aside)),
        }
    }
}

/// Brings every copy up to this Trilight, and clears away the earlier ones that have stopped running. Blocks.
pub(crate) fn refresh(machine: &Machine) {
    let is_set_aside = |file: &PathBuf| file.extension().is_some_and(|ending| ending == SET_ASIDE) && file.is_file();
    children(&root(machine)).filter(is_set_aside).for_each(|file| discard(&file));
    for stand_in in StandIn::all(machine) {
        if let Err(fault) = stand_in.install() {
            tracing::warn!(%fault, program = stand_in.program(), "a stand-in was not refreshed");
        }
    }
}

fn discard(file: &Path) {
    if let Err(fault) = fs::remove_file(file) {
        tracing::debug!(%fault, "an earlier stand-in is still running");
    }
}
