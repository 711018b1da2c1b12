//! The terms in which a client is described. A client's file states only where it differs from the `USUAL` values.

mod dialect;
mod launch;
pub(crate) mod records;
mod tool_lists;

use std::path::{Path, PathBuf};

use super::logs::Log;
use super::survey::{Entry, Layer, Survey};
use crate::model::Registration;
use crate::model::machine::Machine;
pub use dialect::Shape;
pub(crate) use dialect::{Accepts, Dialect, Kind, Stance, Switch, Typing, Voids};
pub(crate) use launch::{
    Capability, Habitat, Inherits, Launch, LongerPath, Start, UsualFolder, WindowsStart, is_sdk_variable,
};
pub use launch::{LimitSetting, Place, Unit};
pub(crate) use tool_lists::AllowList;

pub(crate) struct Client {
    /// Where a user's own servers are usually written.
    pub usual_file: fn(&Machine) -> PathBuf,
    /// Where a project keeps its servers, the weakest file first.
    pub project_files: &'static [&'static str],
    /// Any of these exists once the client has been run.
    pub traces: fn(&Machine) -> Vec<PathBuf>,
    /// The project folders that it remembers.
    pub remembers: fn(&mut Survey<'_>) -> Vec<PathBuf>,
    /// Its entries, each after all that it would override.
    pub entries: fn(&mut Survey<'_>) -> Vec<Entry>,
    /// The entries of one file, such as one that the user points at.
    pub file: fn(&mut Survey<'_>, &Path, &Layer) -> Vec<Entry>,
    /// Whether it reads this file under its own root key, on some system, though the name is another client's too.
    pub shares: fn(&Path) -> bool,
    /// What a server's name may hold besides ASCII letters and digits. `None`: anything.
    pub name_signs: Option<&'static str>,
    pub reach: Reach,
    pub clash: Clash,
    /// Whether Trilight can read its record of approved projects.
    pub records_approval: bool,
    pub own: Dialect,
    /// The common `mcpServers` form, where the client reads that besides its own.
    pub portable: Option<Dialect>,
    pub launch: Launch,
    pub log: fn(&Machine, &Registration) -> Option<Log>,
    /// Where it records its calls.
    pub records: &'static [records::Records],
}

impl Client {
    pub const USUAL: Self = Self {
        usual_file: |_| PathBuf::new(),
        project_files: &[],
        traces: |_| Vec::new(),
        remembers: |_| Vec::new(),
        entries: |survey| survey.usual_entries(),
        file: |survey, path, layer| survey.entries(path, layer),
        shares: |_| false,
        name_signs: None,
        reach: Reach::Folder,
        clash: Clash::Replaces,
        records_approval: false,
        own: Dialect::USUAL,
        portable: None,
        launch: Launch::USUAL,
        log: |_, _| None,
        records: &[],
    };

    pub fn dialect(&self, portable: bool) -> &Dialect {
        self.portable.as_ref().filter(|_| portable).unwrap_or(&self.own)
    }
}

/// How far above the folder that it is started in a client looks for project files.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    Folder,
    Repository,
    FileSystem,
}

/// What an entry does to an earlier one of the same name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Clash {
    Replaces,
    Merges,
    /// Both are started, or nobody knows which wins.
    Coexists,
}
