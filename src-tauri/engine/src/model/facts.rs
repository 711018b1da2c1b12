//! What the machine shows about a case: the result of the `inspect` stage.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::{Connection, Unstartable};

#[derive(Debug, Clone, Default)]
pub(crate) struct Facts {
    /// Each program that an error names, and each of `missing_needs` and `suspects`.
    pub programs: BTreeMap<String, Whereabouts>,
    /// Programs that the server's recipe needs and that it would not find.
    pub missing_needs: Vec<String>,
    /// Programs that the server's source starts and that it would not find.
    pub suspects: Vec<String>,
    pub missing_data_folder: Option<PathBuf>,
    pub missing_served_folders: Vec<PathBuf>,
    pub copy_is_running: bool,
    /// The application that the server lives in is not running.
    pub host_is_closed: bool,
    /// The variable that the server misses is set for Trilight, but does not reach the server.
    pub variable_is_withheld: bool,
    pub last_connection: Option<Connection>,
    pub gemini: Option<GeminiSettings>,
}

#[derive(Debug, Clone)]
pub(crate) struct Whereabouts {
    /// As the server would look for it.
    pub lookup: Result<PathBuf, Unstartable>,
    /// Where it is installed, if the server would not find it.
    pub elsewhere: Option<PathBuf>,
    /// Trilight's own PATH has it, and the server's does not.
    pub on_own_path: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct GeminiSettings {
    /// The file, a key in it that is ignored, and the key that replaced it.
    pub stale_keys: Vec<(PathBuf, String, String)>,
    pub untrusted_folder: Option<PathBuf>,
}
