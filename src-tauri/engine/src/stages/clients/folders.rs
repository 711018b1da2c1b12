//! The folders in which each system has applications keep their files, and paths compared as that system would.

use std::path::{Path, PathBuf};

use crate::model::Os;
use crate::model::machine::Machine;

/// `base` with a `/`-separated path after it, in this system's own separators.
pub(super) fn under(base: &Path, relative: &str) -> PathBuf {
    relative.split('/').fold(base.to_owned(), |path, part| path.join(part))
}

/// The real path where there is one, so that two spellings of a folder compare equal.
pub(super) fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

impl Machine {
    pub(super) fn in_home(&self, relative: &str) -> PathBuf {
        under(&self.home, relative)
    }

    /// The folder in `variable`, or else the usual one under the home folder.
    pub(super) fn movable(&self, variable: &str, usual: &str) -> PathBuf {
        self.path_in(variable).map_or_else(|| self.in_home(usual), |moved| self.cwd.join(moved))
    }

    /// Under `~/.config` or its replacement, on every system.
    pub(super) fn in_xdg_config(&self, relative: &str) -> PathBuf {
        under(&self.movable("XDG_CONFIG_HOME", ".config"), relative)
    }

    /// Under the folder where a desktop application keeps its settings.
    pub(super) fn in_app_config(&self, relative: &str) -> PathBuf {
        match self.os {
            Os::Linux => self.in_xdg_config(relative),
            Os::MacOs => under(&self.in_home("Library/Application Support"), relative),
            Os::Windows => under(&self.movable("APPDATA", "AppData/Roaming"), relative),
        }
    }

    pub(super) fn in_local_app_data(&self, relative: &str) -> PathBuf {
        under(&self.movable("LOCALAPPDATA", "AppData/Local"), relative)
    }

    /// The machine-wide folder for this system.
    pub(super) fn system_folder(&self, linux: &str, macos: &str, windows: &str) -> PathBuf {
        self.system_path(match self.os {
            Os::Linux => linux,
            Os::MacOs => macos,
            Os::Windows => windows,
        })
    }
}
