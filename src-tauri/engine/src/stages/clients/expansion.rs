//! Variable references in every client's syntax. Those that a client does not know are still recognised, since
//! they reach the server as written.

use std::collections::BTreeMap;
use std::path::Path;

use crate::model::names::is_variable_name;
use crate::model::{Environment, Os};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Form {
    /// `${NAME}` and `${NAME:-default}`
    Braced,
    /// `$NAME`
    Bare,
    /// `${env:NAME}`
    EnvColon,
    /// `${file:path}`
    FileColon,
    /// `{env:NAME}`
    PlainEnv,
    /// `{file:path}`
    PlainFile,
    /// `%NAME%`
    Percent,
    /// `${workspaceFolder}`, `${userHome}` and the like
    Editor,
    /// `${input:id}`, `${config:key}`, `${command:id}`
    Prompted,
    /// `${{ secrets.NAME }}`
    Template,
    /// `${user_config.key}`
    UserConfig,
    /// `$(command)`, which is never run here
    Substitution,
}

pub(crate) struct Expansion {
    pub forms: &'static [Form],
    /// Forms that are known in one kind of field only.
    pub forms_in: &'static [(Field, &'static [Form])],
    /// The client may expand more than this, so a failure with any other reference proves nothing.
    pub is_assumed: bool,
    /// An unset variable becomes empty, where otherwise it stays as written.
    pub unset_is_empty: bool,
    /// Values under `env` get a second pass, which empties what is unset and knows `%NAME%` on Windows.
    pub env_is_expanded_twice: bool,
    /// `:-` also stands in for a variable that is set but empty.
    pub default_covers_empty: bool,
    /// The fields in which a leading `~` is the home folder.
    pub tilde: &'static [Field],
}

impl Expansion {
    pub const NONE: Self = Self::of(&[]);

    pub const fn of(forms: &'static [Form]) -> Self {
        Self {
            forms,
            forms_in: &[],
            is_assumed: false,
            unset_is_empty: false,
            env_is_expanded_twice: false,
            default_covers_empty: false,
            tilde: &[],
        }
    }

    pub const fn assumed(forms: &'static [Form]) -> Self {
        Self { is_assumed: true, ..Self::of(forms) }
    }

    fn knows(&self, form: Form, field: Field) -> bool {
        self.forms.contains(&form) || self.forms_in.iter().any(|(only, forms)| *only == field && forms.contains(&form))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Field {
    Command,
    Argument,
    Env,
    Folder,
    /// The address or a header.
    Remote,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Reference<'a> {
    pub form: Form,
    pub written: &'a str,
    pub name: &'a str,
    default: Option<&'a str>,
}

/// Why a reference did not become a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gap {
    Unset,
    HeldByClient,
    /// Not this client's syntax.
    Foreign,
}

pub(crate) struct Expander<'a> {
    pub rules: &'a Expansion,
    pub env: &'a Environment,
    pub placeholders: &'a BTreeMap<String, String>,
    pub home: &'a Path,
    pub workspace: Option<&'a Path>,
}

impl Expander<'_> {
    pub fn expand<'t>(&self, text: &'t str, field: Field) -> (String, Vec<(Gap, Reference<'t>)>) {
        let (mut expanded, mut gaps) = (String::new(), Vec::new());
        let mut rest = text;
        if self.rules.tilde.contains(&field) && starts_with_tilde(text) {
            expanded = self.home.display().to_string();
            rest = &text[1..];
        }
        let second_pass = field == Field::Env && self.rules.env_is_expanded_twice;
        while let Some(at) = rest.find(['$', '{', '%']) {
            expanded.push_str(&rest[..at]);
            rest = &rest[at..];
            let mut taken = 1;
            // In any other client `$(…)` is plain text, and the references inside it count.
            let is_text =
                |found: &Reference<'_>| found.form == Form::Substitution && !self.rules.knows(found.form, field);
            let found = reference(rest).filter(|found| !is_text(found));
            match found.map(|found| (found, self.resolve(&found, field, second_pass))) {
                Some((found, Ok(value))) => {
                    expanded.push_str(&value);
                    taken = found.written.len();
                }
                // To a client that knows `{env:NAME}`, this is a `$` before one.
                Some((found, Err(Gap::Foreign)))
                    if found.form == Form::EnvColon && self.rules.forms.contains(&Form::PlainEnv) =>
                {
                    gaps.push((Gap::Foreign, found));
                    expanded.push('$');
                }
                Some((found, Err(gap))) => {
                    let is_emptied = match gap {
                        Gap::Unset => second_pass || self.rules.unset_is_empty,
                        Gap::Foreign => second_pass && found.written.starts_with('$'),
                        Gap::HeldByClient => false,
                    };
                    expanded.push_str(if is_emptied { "" } else { found.written });
                    gaps.push((gap, found));
                    taken = found.written.len();
                }
                None => expanded.push_str(&rest[..1]),
            }
            rest = &rest[taken..];
        }
        (expanded + rest, gaps)
    }

    fn resolve(&self, found: &Reference<'_>, field: Field, second_pass: bool) -> Result<String, Gap> {
        let key = found.written.trim_start_matches('$').strip_prefix('{').and_then(|inner| inner.strip_suffix('}'));
        if let Some(value) = key.and_then(|key| self.placeholders.get(key)) {
            return Ok(value.clone());
        }
        let is_known = self.rules.knows(found.form, field)
            || (found.form == Form::Percent && second_pass && self.env.os() == Os::Windows);
        let variable = || self.env.get(found.name).map(str::to_owned);
        match found.form {
            _ if !is_known => Err(Gap::Foreign),
            Form::Prompted | Form::UserConfig | Form::Substitution => Err(Gap::HeldByClient),
            Form::Template => variable().ok_or(Gap::HeldByClient),
            Form::Editor => self.editor_value(found.name).ok_or(Gap::HeldByClient),
            Form::FileColon | Form::PlainFile => Err(Gap::Unset),
            _ => variable()
                .filter(|value| !(value.is_empty() && found.default.is_some() && self.rules.default_covers_empty))
                .or(found.default.map(str::to_owned))
                .ok_or(Gap::Unset),
        }
    }

    fn editor_value(&self, name: &str) -> Option<String> {
        Some(match name {
            "userHome" => self.home.display().to_string(),
            "pathSeparator" | "/" => self.env.os().folder_separator().to_owned(),
            "workspaceFolderBasename" => self.workspace?.file_name()?.display().to_string(),
            _ => self.workspace?.display().to_string(),
        })
    }
}

pub(crate) fn starts_with_tilde(text: &str) -> bool {
    text == "~" || text.starts_with("~/") || text.starts_with("~\\")
}

/// The references in `text`, in any client's syntax.
pub(crate) fn references(text: &str) -> impl Iterator<Item = Reference<'_>> {
    text.match_indices(['$', '{', '%']).filter_map(|(at, _)| reference(&text[at..]))
}

/// The reference that `text` starts with.
fn reference(text: &str) -> Option<Reference<'_>> {
    const LONGEST: usize = 1024;
    let text = &text[..text.floor_char_boundary(LONGEST)];
    let found = |form, length: usize, name| Some(Reference { form, written: &text[..length], name, default: None });
    let between = |open: &str, close: &str| {
        let (inner, _) = text.strip_prefix(open)?.split_once(close)?;
        Some((inner, open.len() + inner.len() + close.len()))
    };
    if let Some((inner, length)) = between("${{", "}}") {
        return found(Form::Template, length, inner.trim().rsplit('.').next()?);
    }
    if let Some((inner, length)) = between("${", "}") {
        if let Some((name, default)) = inner.split_once(":-").filter(|(name, _)| is_variable_name(name)) {
            return Some(Reference { default: Some(default), ..found(Form::Braced, length, name)? });
        }
        return match inner.split_once(':') {
            Some(("env", name)) => found(Form::EnvColon, length, name),
            Some(("file", path)) => found(Form::FileColon, length, path),
            Some(("input" | "config" | "command" | "workspaceFolder", _)) => found(Form::Prompted, length, inner),
            None if EDITOR_NAMES.contains(&inner) => found(Form::Editor, length, inner),
            None if inner.starts_with("user_config.") => found(Form::UserConfig, length, inner),
            None if is_variable_name(inner) => found(Form::Braced, length, inner),
            _ => None,
        };
    }
    if let Some((command, length)) = between("$(", ")") {
        return found(Form::Substitution, length, command);
    }
    if let Some((name, length)) = between("{env:", "}") {
        return found(Form::PlainEnv, length, name);
    }
    if let Some((path, length)) = between("{file:", "}") {
        return found(Form::PlainFile, length, path);
    }
    // Three letters at least, or percent-encoding such as `%E3%81` would count.
    if let Some((name, length)) = between("%", "%").filter(|(name, _)| name.len() > 2 && is_variable_name(name)) {
        return found(Form::Percent, length, name);
    }
    let name = text.strip_prefix('$')?.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
    is_variable_name(name).then(|| found(Form::Bare, name.len() + 1, name))?
}

const EDITOR_NAMES: [&str; 6] =
    ["workspaceFolder", "workspaceRoot", "workspaceFolderBasename", "userHome", "pathSeparator", "/"];
