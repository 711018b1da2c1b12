//! How a client starts a server.

use std::path::{Path, PathBuf};

use crate::model::machine::Machine;
use crate::model::{
    Environment, Limit, LimitCovers, Opening, Os, Registration, RemotePlan, ReplyParser, SpawnStyle, Tolerance,
};

pub(crate) struct Launch {
    pub habitat: Habitat,
    pub inherits: Inherits,
    /// Changes the inherited variables before the entry's own are set.
    pub prepare: fn(&mut Environment, &Start<'_>),
    /// Sets, changes or drops one of the entry's own variables.
    pub configure: fn(name: &str, value: String, inherited: &Environment) -> Option<String>,
    /// The variables that references are filled from, where they are not the client's own.
    pub expands_from: fn(&Start<'_>) -> Option<Environment>,
    /// Adds what the client's own keys say to a remote entry. Gives the variables that it needed and lacked.
    pub connect: fn(&mut RemotePlan, &Start<'_>) -> Vec<String>,
    pub longer_path: LongerPath,
    pub folder: UsualFolder,
    pub style: SpawnStyle,
    pub on_windows: WindowsStart,
    /// It takes a whole command line in `command` apart.
    pub splits_command: bool,
    pub falls_back_to_sse: fn(&Registration) -> bool,
    /// `None`: it waits for ever.
    pub limit_ms: Option<u32>,
    pub limit_is_assumed: bool,
    /// The strongest first.
    pub limit_settings: &'static [LimitSetting],
    /// Stands in for `limit_ms` with some kinds of entry.
    pub special_limit: fn(&Registration) -> Option<Limit>,
    pub limit_covers: LimitCovers,
    /// The least and the most that a setting can make the limit.
    pub limit_range_ms: (u32, u32),
    pub opening: Opening,
    pub declares: &'static [Capability],
    /// Whether the client, in this environment, opens with `initialize` though it could discover.
    pub skips_discovery: fn(&Environment) -> bool,
    pub tolerance: fn(server_name: &str) -> Tolerance,
    /// Fluent ids.
    pub assumptions: &'static [&'static str],
}

impl Launch {
    /// What is supposed of a client about which nothing is known.
    pub const USUAL: Self = Self {
        habitat: Habitat::Editor,
        inherits: Inherits::Everything,
        prepare: |_, _| {},
        configure: |_, value, _| Some(value),
        expands_from: |_| None,
        connect: |_, _| Vec::new(),
        longer_path: LongerPath::SpelledOut,
        folder: UsualFolder::Home,
        style: SpawnStyle::Resolving,
        on_windows: WindowsStart::CrossSpawn,
        splits_command: false,
        falls_back_to_sse: |_| true,
        limit_ms: Some(60_000),
        limit_is_assumed: true,
        limit_settings: &[],
        special_limit: |_| None,
        limit_covers: LimitCovers::Handshake,
        limit_range_ms: (1, u32::MAX),
        opening: Opening { discovers: false, revision: "2025-11-25", verified: false },
        declares: &[],
        skips_discovery: |_| false,
        tolerance: |_| Tolerance::UNKNOWN,
        assumptions: &["assumed-environment", "assumed-folder"],
    };

    pub const VERIFIED_OPENING: Opening = Opening { verified: true, ..Self::USUAL.opening };

    pub const ALL_ASSUMED: &[&str] = &["assumed-environment", "assumed-folder", "assumed-no-expansion"];
    pub const LENIENT: Tolerance = Tolerance { parser: ReplyParser::Lenient, ..Tolerance::UNKNOWN };

    /// For a client that puts `prefix` before a tool's name, and allows `most` characters in all.
    pub fn fits_names(most: usize, prefix: &str) -> Tolerance {
        // The clients that have such a limit count as JavaScript does.
        let room = most.saturating_sub(prefix.encode_utf16().count());
        Tolerance { longest_tool_name: Some(room), ..Tolerance::UNKNOWN }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Capability {
    Roots,
    Elicitation,
    Sampling,
}

/// One launch, as a client's own hooks see it.
pub(crate) struct Start<'a> {
    pub registration: &'a Registration,
    /// The environment that the client itself runs in.
    pub client_env: &'a Environment,
    /// The folder that the client itself runs in.
    pub folder: &'a Path,
}

/// What a client adds to its [`SpawnStyle`] on Windows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WindowsStart {
    Plain,
    /// As the TypeScript SDK: a script is given to the interpreter in its `#!` line.
    CrossSpawn,
    /// The same, but a batch file is started as [`SpawnStyle::BareCmd`].
    BareCmd,
}

/// Where a client gets its own environment.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Habitat {
    Terminal,
    /// Opened from the desktop, but outside Windows it asks a login shell for its environment.
    Editor,
    Desktop,
}

pub(crate) enum Inherits {
    Everything,
    /// Those for which this holds. Windows names come in upper case.
    Only(fn(Os, name: &str, value: &str) -> bool),
}

/// How an entry adds a folder to the PATH that its server gets.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LongerPath {
    SpelledOut,
    /// This reference stands for the inherited PATH.
    After(&'static str),
    /// The client appends an entry's PATH to its own.
    Appended,
    /// The client overwrites or forbids an entry's PATH.
    Impossible,
}

/// Where a server that belongs to no project runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum UsualFolder {
    /// The folder that the client is started in.
    Current,
    Home,
    /// Wherever the desktop starts applications: `/` on macOS.
    Desktop,
}

#[derive(Clone, Copy)]
pub struct LimitSetting {
    pub key: &'static str,
    pub unit: Unit,
    pub place: Place,
}

impl LimitSetting {
    pub(crate) const fn in_entry(key: &'static str, unit: Unit) -> Self {
        Self { key, unit, place: Place::Entry }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Seconds,
    Milliseconds,
}

impl Unit {
    /// `None` for an amount that sets no limit.
    pub(crate) fn to_ms(self, amount: f64) -> Option<u32> {
        let ms = if self == Self::Seconds { amount * 1000.0 } else { amount };
        (ms >= 1.0).then_some(ms.round() as u32)
    }
}

#[derive(Clone, Copy)]
pub enum Place {
    /// A key of the server's entry.
    Entry,
    /// A variable in the client's own environment, which the `env` block of this JSON file can set.
    Variable(fn(&Machine) -> PathBuf),
}

/// The variables that the TypeScript SDK passes on when its caller names none.
pub(crate) fn is_sdk_variable(os: Os, name: &str, value: &str) -> bool {
    const UNIX: &[&str] = &["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"];
    #[rustfmt::skip]
    const WINDOWS: &[&str] = &[
        "APPDATA", "HOMEDRIVE", "HOMEPATH", "LOCALAPPDATA", "PATH", "PROCESSOR_ARCHITECTURE", "PROGRAMFILES",
        "SYSTEMDRIVE", "SYSTEMROOT", "TEMP", "USERNAME", "USERPROFILE",
        // libuv adds these to any child's environment.
        "LOGONSERVER", "USERDOMAIN", "WINDIR",
    ];
    let names = if os == Os::Windows { WINDOWS } else { UNIX };
    names.contains(&name) && !value.starts_with("()")
}
