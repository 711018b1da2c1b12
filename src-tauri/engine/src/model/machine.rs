//! The machine as a value: its system, folders and environment.

use std::path::{Path, PathBuf};

use super::{Environment, Os};

/// Which program runs the engine. The CLI inherits a terminal's environment, the app a desktop session's.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Frontend {
    Terminal,
    Desktop,
}

#[derive(Debug, Clone)]
pub struct Machine {
    pub os: Os,
    pub frontend: Frontend,
    pub home: PathBuf,
    pub cwd: PathBuf,
    /// Trilight's own environment.
    pub env: Environment,
    /// Where Trilight keeps its own files.
    pub data_dir: PathBuf,
}

#[derive(Debug, thiserror::Error)]
#[error("the home folder is unknown: set HOME, or USERPROFILE on Windows")]
pub struct NoHome;

impl Machine {
    pub fn current(frontend: Frontend) -> Result<Self, NoHome> {
        Self::new(Environment::current(), frontend, std::env::current_dir().ok())
    }

    /// The machine that `env` describes. Without a working folder, the home folder stands in.
    pub fn new(env: Environment, frontend: Frontend, cwd: Option<PathBuf>) -> Result<Self, NoHome> {
        let os = env.os();
        let folder = |name| env.get(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let home = match os {
            Os::Windows => folder("USERPROFILE").or_else(|| folder("HOME")),
            _ => folder("HOME"),
        }
        .ok_or(NoHome)?;
        let cwd = cwd.unwrap_or_else(|| home.clone());
        let data_dir = folder("TRILIGHT_HOME").map(|moved| cwd.join(moved)).unwrap_or_else(|| match os {
            Os::Linux => folder("XDG_DATA_HOME").unwrap_or_else(|| home.join(".local/share")).join("trilight"),
            Os::MacOs => home.join("Library/Application Support/Trilight"),
            Os::Windows => folder("LOCALAPPDATA").unwrap_or_else(|| home.join("AppData/Local")).join("Trilight"),
        });
        Ok(Self { os, frontend, home, cwd, env, data_dir })
    }

    /// Where Trilight keeps its own sign-ins.
    pub fn sign_in_folder(&self) -> PathBuf {
        self.data_dir.join("sign-ins")
    }

    /// The path in a variable, unless it is unset or empty.
    pub fn path_in(&self, variable: &str) -> Option<PathBuf> {
        self.env.get(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
    }

    /// A machine-wide path, moved under `TRILIGHT_SYSTEM_ROOT` when that is set.
    pub fn system_path(&self, absolute: &str) -> PathBuf {
        let Some(root) = self.path_in("TRILIGHT_SYSTEM_ROOT") else { return PathBuf::from(absolute) };
        let without_drive = if absolute.get(1..2) == Some(":") { &absolute[2..] } else { absolute };
        without_drive.split(['/', '\\']).filter(|part| !part.is_empty()).fold(root, |path, part| path.join(part))
    }

    /// `path` with the home folder written as `~`.
    pub fn abbreviate(&self, path: &Path) -> String {
        match path.strip_prefix(&self.home) {
            Ok(rest) if rest.as_os_str().is_empty() => "~".to_owned(),
            Ok(rest) => Path::new("~").join(rest).display().to_string(),
            Err(_) => path.display().to_string(),
        }
    }
}
