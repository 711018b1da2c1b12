//! The operating system as a value, so that any system's rules can be tested on any other.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Os {
    Linux,
    MacOs,
    Windows,
}

impl Os {
    pub const CURRENT: Os = if cfg!(windows) {
        Os::Windows
    } else if cfg!(target_os = "macos") {
        Os::MacOs
    } else {
        Os::Linux
    };

    pub fn path_separator(self) -> char {
        if self == Os::Windows { ';' } else { ':' }
    }

    pub(crate) fn folder_separator(self) -> &'static str {
        if self == Os::Windows { "\\" } else { "/" }
    }

    /// A variable's name as this system compares it.
    pub(crate) fn fold_name(self, name: &str) -> String {
        if self == Os::Windows { name.to_uppercase() } else { name.to_owned() }
    }
}
