//! A project's `trilight.toml`: which servers it speaks for, and what it asks of each.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::{Survey, workspace_of};
use crate::model::cause::{ConfigEntryInvalid as Invalid, ConfigSyntax};
use crate::model::{CallStep, Format, ProjectCheck, RawFinding, Registration, Scope, Standing, Trust, files};
use crate::stages::config::{Document, Flaw};

const FILE_NAME: &str = "trilight.toml";
const ROOT_KEY: &str = "servers";
const KEYS: [&str; 4] = ["call", "args", "expect", "tools"];
const MOST_STRAYS_TOLD: usize = 20;

impl Survey<'_> {
    /// Gives each registration its check, and pins that with its launch.
    pub(super) fn apply_check_files(&mut self) {
        let mut registrations = std::mem::take(&mut self.registrations);
        let mut by_config: BTreeMap<PathBuf, Option<PathBuf>> = BTreeMap::new();
        let mut by_check_file: BTreeMap<PathBuf, Vec<&mut Registration>> = BTreeMap::new();
        for registration in &mut registrations {
            let Some(config) = config_with_checks(registration) else { continue };
            let root = registration.identity.project.clone().or_else(|| workspace_of(&config));
            let found = by_config.entry(config).or_insert_with_key(|config| self.find_check_file(config, root));
            if let Some(path) = found {
                by_check_file.entry(path.clone()).or_default().push(registration);
            }
        }
        for (path, mut servers) in by_check_file {
            self.apply_check_file(&path, &mut servers);
        }
        self.registrations = registrations;
    }

    /// Beside the config file, or else at the root of its project, as for `.vscode/mcp.json`.
    fn find_check_file(&mut self, config: &Path, root: Option<PathBuf>) -> Option<PathBuf> {
        let is_check_file = |path: &PathBuf| path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(FILE_NAME));
        config.parent().map(Path::to_owned).into_iter().chain(root).find_map(|folder| {
            // The monitor then notices when one is made.
            self.looked.insert(folder.join(FILE_NAME));
            files::children(&folder).filter(is_check_file).max()
        })
    }

    fn apply_check_file(&mut self, path: &Path, servers: &mut [&mut Registration]) {
        let Some(document) = self.document(path, Format::Toml) else { return };
        self.client = servers[0].identity.client;
        let mut findings = Vec::new();
        let whole_file = check_whole_file(&document);
        for server in servers.iter_mut() {
            match whole_file.clone().and_then(|()| read_check(&document, &server.identity.name)) {
                Ok(None) => {}
                Ok(Some(check)) => {
                    server.definition.extra.insert(FILE_NAME.to_owned(), pinned(&check));
                    server.context.project_check = Some(check);
                }
                // The server carries it too, so that no run which names it passes without its check.
                Err(mistake) => {
                    let mistake = self.about(path, *mistake);
                    if server.standing == Standing::Active {
                        server.findings.push(mistake.clone());
                    }
                    findings.push(mistake);
                }
            }
        }
        let names: BTreeSet<_> = servers.iter().map(|server| server.identity.name.as_str()).collect();
        for name in keys(&document.value[ROOT_KEY]).filter(|name| !names.contains(name)).take(MOST_STRAYS_TOLD) {
            let stray = RawFinding::warning(Invalid::CheckNoServer { server: name.to_owned() });
            findings.push(self.about(path, stray.line(document.line_of(&[ROOT_KEY, name]).unwrap_or(1))));
        }
        self.report(path, findings);
    }
}

/// The file of a server that a check file may speak for: one that needs an approval, or that the user has named.
fn config_with_checks(registration: &Registration) -> Option<PathBuf> {
    let is_projects = registration.identity.scope == Scope::Project && registration.trust != Trust::Own;
    let source = registration.source.as_ref().filter(|_| is_projects || registration.ad_hoc)?;
    Some(source.path.clone())
}

/// An approval covers what is asked of this server, and not the file's comments or its other servers.
fn pinned(ProjectCheck { call, tools }: &ProjectCheck) -> String {
    json!({ "call": call, "tools": tools }).to_string()
}

fn keys(table: &Value) -> impl Iterator<Item = &str> {
    table.as_object().into_iter().flatten().map(|(key, _)| key.as_str())
}

type Mistake = Box<RawFinding>;

/// `None` if the file asks nothing of this server.
fn read_check(document: &Document, name: &str) -> Result<Option<ProjectCheck>, Mistake> {
    let Some(table) = document.at(&[ROOT_KEY, name]) else { return Ok(None) };
    let wrong = |key: &str, cause: Invalid| mistake(document, &[ROOT_KEY, name, key], cause);
    if let Some(key) = keys(table).find(|key| !KEYS.contains(key)) {
        return Err(wrong(key, Invalid::CheckUnknownKey { key: key.to_owned(), allowed: KEYS.join(", ") }));
    }
    let text = |key: &str| match table.get(key) {
        None => Ok(None),
        Some(value) => filled(value).map(Some).ok_or_else(|| wrong(key, Invalid::CheckNotText { key: key.to_owned() })),
    };
    let (tool, expect) = (text("call")?, text("expect")?);
    let arguments = table.get("args").cloned().unwrap_or_else(|| json!({}));
    if !arguments.is_object() {
        return Err(wrong("args", Invalid::CheckNotATable { key: "args".to_owned() }));
    }
    if let Some(key) = ["args", "expect"].into_iter().find(|key| tool.is_none() && table.get(key).is_some()) {
        return Err(wrong(key, Invalid::CheckNoCall { key: key.to_owned() }));
    }
    let names = |list: &Value| list.as_array()?.iter().map(filled).collect::<Option<Vec<_>>>();
    let tools =
        table.get("tools").map_or(Some(Vec::new()), names).ok_or_else(|| wrong("tools", Invalid::CheckNotNames))?;
    Ok(Some(ProjectCheck { call: tool.map(|tool| CallStep { tool, arguments, expect }), tools }))
}

/// For the mistakes after which nobody can tell which server was meant.
fn check_whole_file(document: &Document) -> Result<(), Mistake> {
    let is_readable = |flaw| matches!(flaw, Flaw::Bom | Flaw::Utf16 | Flaw::Empty);
    if let Some(fault) = document.faults.iter().find(|fault| !is_readable(fault.flaw)) {
        let cause = match fault.flaw {
            Flaw::Unreadable | Flaw::NotAFile | Flaw::TooLarge => ConfigSyntax::CheckFileUnread,
            Flaw::NotUtf8 => ConfigSyntax::CheckFileNotUtf8,
            _ => ConfigSyntax::CheckFile,
        };
        return Err(Box::new(RawFinding {
            evidence: fault.detail.clone(),
            ..RawFinding::error(cause).line(fault.line)
        }));
    }
    if let Some(key) = keys(&document.value).find(|key| *key != ROOT_KEY) {
        let cause = Invalid::CheckUnknownKey { key: key.to_owned(), allowed: ROOT_KEY.to_owned() };
        return Err(mistake(document, &[key], cause));
    }
    match document.at(&[ROOT_KEY]) {
        None => Ok(()),
        Some(Value::Object(servers)) => match servers.iter().find(|(_, table)| !table.is_object()) {
            Some((name, _)) => Err(mistake(document, &[ROOT_KEY, name], Invalid::CheckNotATable { key: name.clone() })),
            None => Ok(()),
        },
        Some(_) => Err(mistake(document, &[ROOT_KEY], Invalid::CheckNotATable { key: ROOT_KEY.to_owned() })),
    }
}

fn mistake(document: &Document, pointer: &[&str], cause: Invalid) -> Mistake {
    Box::new(RawFinding::error(cause).line(document.line_of(pointer).unwrap_or(1)))
}

/// Every answer contains the empty text, so that is no value.
fn filled(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned)
}
