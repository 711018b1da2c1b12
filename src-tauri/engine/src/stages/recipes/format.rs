//! A recipe as it is written. docs/reference/recipes.md describes each key.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::placeholder;
use super::setting::Setting;
use crate::model::{Cost, Depth};

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Recipe {
    pub name: String,

    pub npm: Vec<String>,
    pub pypi: Vec<String>,
    pub images: Vec<String>,
    pub programs: Vec<String>,
    /// A word that must be among the arguments, for a program that is a server only in one mode.
    pub subcommand: Option<String>,
    pub urls: Vec<String>,
    pub server_names: Vec<String>,
    pub tools: Vec<String>,

    pub intrusive: bool,
    pub intrusive_unless: Vec<Setting>,
    /// It takes a URL and options as `mcp-remote` does, and only relays.
    pub proxy: bool,
    pub exclusive: bool,
    pub exclusive_unless: Vec<Setting>,
    pub evicts: bool,
    pub hosts: Vec<String>,
    pub needs: Vec<Need>,
    /// The flag or variable that names a file which the server writes, but whose folder it does not make.
    pub saves_to: Option<String>,
    /// Its arguments are the folders that it serves.
    pub serves_folders: bool,

    /// The one that proves most comes first.
    #[serde(rename = "call")]
    pub calls: Vec<Call>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Need {
    pub program: String,
    #[serde(default)]
    pub when: Vec<Setting>,
    #[serde(default)]
    pub unless: Vec<Setting>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Call {
    pub tool: String,
    #[serde(default)]
    pub arguments: Map<String, Value>,
    /// No default: whoever writes a recipe must say that its call is free.
    pub cost: Cost,
    #[serde(default)]
    pub depth: Depth,
    pub expect: Option<String>,
    #[serde(default)]
    pub healthy_errors: Vec<String>,
    #[serde(default)]
    pub hollow_answers: Vec<String>,
    #[serde(default)]
    pub may_be_empty: bool,
    #[serde(default)]
    pub when: Vec<Setting>,
    #[serde(default)]
    pub unless: Vec<Setting>,
}

/// What is wrong with a recipe that is valid TOML. Its name is a variant of `config-entry-invalid`.
#[derive(Debug, PartialEq)]
pub(super) enum Flaw {
    Nameless,
    Unrecognisable,
    EmptyText,
    Placeholder(String),
}

/// Fewer tool names than this are shared by unrelated servers.
const DISTINCTIVE_TOOLS: usize = 3;

impl Recipe {
    pub fn known_by_tools_alone(&self) -> bool {
        self.server_names.is_empty() && self.tools.len() >= DISTINCTIVE_TOOLS
    }

    pub fn flaw(&self) -> Option<Flaw> {
        let clues = [&self.npm, &self.pypi, &self.images, &self.programs, &self.urls, &self.server_names];
        let mut texts = self.calls.iter().flat_map(|call| {
            call.healthy_errors.iter().chain(&call.hollow_answers).chain(&call.expect).chain([&call.tool])
        });
        if self.name.trim().is_empty() {
            Some(Flaw::Nameless)
        } else if clues.iter().all(|clue| clue.is_empty()) && !self.known_by_tools_alone() {
            Some(Flaw::Unrecognisable)
        } else if texts.any(|text| text.trim().is_empty()) {
            // Every answer contains the empty text, so it would turn any error green.
            Some(Flaw::EmptyText)
        } else {
            let mut values = self.calls.iter().flat_map(|call| call.arguments.values());
            values.find_map(placeholder::first_unknown).map(Flaw::Placeholder)
        }
    }
}
