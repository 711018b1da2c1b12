//! A process environment that remembers where each variable came from.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::model::Os;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Origin {
    /// From the environment that the client itself runs in.
    Inherited,
    /// A marker that the client adds.
    Client,
    /// From the client's settings, outside the server's entry.
    Settings,
    EnvFile,
    /// From the server's own entry.
    Entry,
    /// Added by Trilight, such as the empty cache of a cold start.
    Probe,
}

impl Origin {
    /// Whether somebody wrote this variable down for the server.
    pub fn is_configured(self) -> bool {
        matches!(self, Self::Settings | Self::EnvFile | Self::Entry)
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub value: String,
    pub origin: Origin,
}

impl fmt::Debug for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}=<{} characters, {:?}>", self.name, self.value.chars().count(), self.origin)
    }
}

/// Names are compared without case on Windows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Environment {
    os: Os,
    variables: BTreeMap<String, Variable>,
}

impl Environment {
    pub fn new(os: Os) -> Self {
        Self { os, variables: BTreeMap::new() }
    }

    /// This process's own.
    pub fn current() -> Self {
        let mut env = Self::new(Os::CURRENT);
        for (name, value) in std::env::vars_os() {
            env.set(name.to_string_lossy(), value.to_string_lossy(), Origin::Inherited);
        }
        if let Some(path) = env.path_before_uvx() {
            env.set("PATH", path, Origin::Inherited);
        }
        env
    }

    /// `uvx trilight` puts its own virtual environment first on `PATH`, where that Python would stand in for the
    /// user's. `uv run` does too, but names the environment, which is then the user's own choice.
    fn path_before_uvx(&self) -> Option<String> {
        self.get("UV")?;
        let (first, rest) = self.get("PATH")?.split_once(self.os.path_separator())?;
        let programs = dunce::canonicalize(first).ok()?;
        let root = programs.parent().filter(|root| root.join("pyvenv.cfg").is_file())?;
        let holds_trilight = std::env::current_exe().and_then(dunce::canonicalize).ok()?.starts_with(&programs);
        let named = self.get("VIRTUAL_ENV").and_then(|folder| dunce::canonicalize(folder).ok());
        (holds_trilight && named.as_deref() != Some(root)).then(|| rest.to_owned())
    }

    pub fn inherited<'a>(os: Os, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let mut env = Self::new(os);
        for (name, value) in pairs {
            env.set(name, value, Origin::Inherited);
        }
        env
    }

    pub fn os(&self) -> Os {
        self.os
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.variables.get(&self.os.fold_name(name)).map(|variable| variable.value.as_str())
    }

    pub fn set(&mut self, name: impl Into<String>, value: impl Into<String>, origin: Origin) {
        let name = name.into();
        self.variables.insert(self.os.fold_name(&name), Variable { name, value: value.into(), origin });
    }

    pub fn remove(&mut self, name: &str) {
        self.variables.remove(&self.os.fold_name(name));
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Variable) -> bool) {
        self.variables.retain(|_, variable| keep(variable));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Variable> {
        self.variables.values()
    }

    /// The folders of `PATH`, in order.
    pub fn search_path(&self) -> Vec<PathBuf> {
        let folders = self.get("PATH").unwrap_or_default().split(self.os.path_separator());
        folders.map(|folder| folder.trim_matches('"')).filter(|folder| !folder.is_empty()).map(PathBuf::from).collect()
    }
}
