//! The environments that clients run in: a terminal's and the desktop session's. Trilight stands in only one of them,
//! and has to find out the other.

#[cfg(unix)]
mod capture;
pub(crate) mod power;
mod registry;

use std::time::{Duration, Instant};

use parking_lot::Mutex;

use crate::model::machine::{Frontend, Machine};
use crate::model::{Basis, Environment, Origin, Os};
use crate::stages::config::{dotenv, read_text};

/// What a desktop session has before any shell adds to it.
#[rustfmt::skip]
const SESSION_VARIABLES: &[&str] = &[
    "HOME", "USER", "LOGNAME", "SHELL", "LANG", "LANGUAGE", "TZ", "TMPDIR", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY",
    "DBUS_SESSION_BUS_ADDRESS", "SSH_AUTH_SOCK", "__CF_USER_TEXT_ENCODING",
];

pub(crate) fn terminal_environment(machine: &Machine) -> Environment {
    terminal(machine).0
}

pub(crate) fn terminal(machine: &Machine) -> (Environment, Basis) {
    match (machine.frontend, machine.os) {
        (Frontend::Terminal, _) => (machine.env.clone(), Basis::Own),
        (Frontend::Desktop, Os::Windows) => desktop(machine),
        (Frontend::Desktop, _) => match remembered(Source::LoginShell, machine) {
            Some(env) => (with_own_terminals_path(env, machine), Basis::LoginShell),
            None => (machine.env.clone(), Basis::DesktopSession),
        },
    }
}

/// An app that was started from a terminal also has the folders that were added there by hand, as by `nvm use`.
/// A client started beside it would have them too, though a login shell may set its PATH anew.
fn with_own_terminals_path(mut login: Environment, machine: &Machine) -> Environment {
    if machine.env.get("TERM").is_some() {
        let known = login.search_path();
        let added = machine.env.search_path().into_iter().filter(|folder| !known.contains(folder));
        let path = added.fold(login.get("PATH").unwrap_or_default().to_owned(), |path, folder| {
            format!("{path}:{}", folder.display())
        });
        login.set("PATH", path, Origin::Inherited);
    }
    login
}

pub(crate) fn desktop(machine: &Machine) -> (Environment, Basis) {
    if machine.os == Os::Windows {
        return (remembered(Source::Registry, machine).unwrap_or_else(|| machine.env.clone()), Basis::Registry);
    }
    // The app is itself in the session, unless it was started from a terminal.
    if machine.frontend == Frontend::Desktop && machine.env.get("TERM").is_none() {
        return (machine.env.clone(), Basis::DesktopSession);
    }
    let mut env = machine.env.clone();
    env.retain(|variable| {
        let name = variable.name.as_str();
        name.starts_with("XDG_") || name.starts_with("LC_") || SESSION_VARIABLES.contains(&name)
    });
    if machine.os == Os::MacOs {
        env.set("PATH", "/usr/bin:/bin:/usr/sbin:/sbin", Origin::Inherited);
        return (env, Basis::DesktopSession);
    }
    env.set("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", Origin::Inherited);
    for (name, value) in dotenv::parse(&read_text(&machine.system_path("/etc/environment")).unwrap_or_default()) {
        env.set(name, value, Origin::Inherited);
    }
    for variable in remembered(Source::SessionManager, machine).iter().flat_map(Environment::iter) {
        env.set(&variable.name, &variable.value, Origin::Inherited);
    }
    (env, Basis::DesktopSession)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Source {
    LoginShell,
    SessionManager,
    Registry,
}

impl Source {
    fn ask(self, machine: &Machine) -> Option<Environment> {
        match self {
            _ if machine.os != Os::CURRENT => None,
            Self::Registry => registry::environment(machine),
            #[cfg(unix)]
            Self::LoginShell => capture::login_shell(machine),
            #[cfg(unix)]
            Self::SessionManager => capture::session_manager(machine),
            #[cfg(not(unix))]
            Self::LoginShell | Self::SessionManager => None,
        }
    }

    /// The registry is cheap to read, and an installer's change to it should show at the next probe.
    fn stays_fresh_for(self) -> Duration {
        Duration::from_secs(if self == Self::Registry { 1 } else { 600 })
    }
}

struct Answer {
    source: Source,
    asked_from: Environment,
    at: Instant,
    env: Option<Environment>,
}

/// The lock is held while asking, so that many servers planned at once start one shell.
fn remembered(source: Source, machine: &Machine) -> Option<Environment> {
    static ANSWERS: Mutex<Vec<Answer>> = Mutex::new(Vec::new());
    let mut answers = ANSWERS.lock();
    answers.retain(|answer| answer.at.elapsed() < answer.source.stays_fresh_for());
    if let Some(answer) = answers.iter().find(|answer| answer.source == source && answer.asked_from == machine.env) {
        return answer.env.clone();
    }
    let env = source.ask(machine);
    answers.push(Answer { source, asked_from: machine.env.clone(), at: Instant::now(), env: env.clone() });
    env
}
