//! An entry between its file and its registration, while its client's rules are still being applied.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chrono::{DateTime, Utc};
use serde_json::Value;

use crate::model::names::model_name;
use crate::model::{Context, Os, RawFinding, Scope, Source, Standing, ToolRule, Trust};

/// Where a file stands among its client's files.
#[derive(Clone)]
pub(crate) struct Layer {
    pub scope: Scope,
    pub project: Option<PathBuf>,
    pub origin: Option<String>,
    pub trust: Trust,
    pub portable: bool,
    /// Its entries are never loaded together with another origin's, or have names of their own.
    pub is_apart: bool,
}

impl Layer {
    pub fn user() -> Self {
        Self::own(Scope::User)
    }

    pub fn own(scope: Scope) -> Self {
        Self { scope, project: None, origin: None, trust: Trust::Own, portable: false, is_apart: false }
    }

    pub fn project(folder: &Path) -> Self {
        Self { project: Some(folder.to_owned()), trust: Trust::Unapproved, ..Self::own(Scope::Project) }
    }

    pub fn approved_if(self, is_approved: bool) -> Self {
        Self { trust: if is_approved { Trust::ApprovedInClient } else { self.trust }, ..self }
    }

    pub fn from(self, origin: impl Into<String>) -> Self {
        Self { origin: Some(origin.into()), ..self }
    }

    pub fn apart(self) -> Self {
        Self { is_apart: true, ..self }
    }

    pub fn portable(self) -> Self {
        Self { portable: true, ..self }
    }
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub name: String,
    pub value: Value,
    pub source: Source,
    pub layer: Layer,
    pub context: Context,
    /// Becomes `Definition::extra`.
    pub pinned: BTreeMap<String, String>,
    pub standing: Standing,
    pub last_used: Option<DateTime<Utc>>,
    pub findings: Vec<RawFinding>,
}

impl Entry {
    pub fn new(name: &str, value: Value, source: Source, layer: &Layer) -> Self {
        Self {
            name: name.to_owned(),
            value,
            source,
            layer: layer.clone(),
            context: Context { folder: layer.project.clone(), portable: layer.portable, ..Context::default() },
            pinned: BTreeMap::new(),
            standing: Standing::Active,
            last_used: None,
            findings: Vec::new(),
        }
    }

    pub fn reject(&mut self, finding: RawFinding) {
        self.standing = Standing::Rejected;
        self.findings.push(finding);
    }

    /// Makes these variables, read from the file at `path`, part of what an approval is given to.
    pub fn pin_variables(&mut self, path: &Path, variables: &BTreeMap<String, String>) {
        if !variables.is_empty() {
            self.pinned.insert(format!("variables:{}", path.display()), format!("{variables:?}"));
        }
    }

    /// Adds a rule from the client's settings, where this server's tools have `prefix` before their names.
    pub fn add_tool_rule(&mut self, prefix: &str, pattern: &str, blocks: bool) {
        let filter = &mut self.context.tool_filter;
        prefix.clone_into(&mut filter.prefix);
        filter.rules.push(ToolRule { pattern: pattern.to_owned(), blocks });
    }

    /// Applies a list of denials in the form `mcp__SERVER__TOOL`. `mcp__SERVER` denies all of a server's tools.
    pub fn deny_tools(&mut self, server: &str, denials: &Value) {
        let whole = format!("mcp__{}", model_name(server));
        for denial in strings(denials).filter(|denial| denial.starts_with("mcp") || denial.starts_with('*')) {
            self.add_tool_rule(&format!("{whole}__"), if denial == whole { "*" } else { denial }, true);
        }
    }

    pub fn define(&mut self, placeholder: &str, folder: &Path) {
        self.context.placeholders.insert(placeholder.to_owned(), folder.display().to_string());
    }

    pub fn define_separator(&mut self, os: Os) {
        for placeholder in ["/", "pathSeparator"] {
            self.define(placeholder, Path::new(os.folder_separator()));
        }
    }
}

/// The strings in a list. Anything else holds none.
pub(crate) fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// A string, or a number or truth value as JavaScript would write it.
pub(super) fn as_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

pub(crate) fn text_map(table: &Value) -> BTreeMap<String, String> {
    let members = table.as_object().into_iter().flatten();
    members.filter_map(|(name, value)| Some((name.clone(), as_text(value)?))).collect()
}
