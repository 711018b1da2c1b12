//! Takes the entries out of one file, and says what its client will make of the file as a whole.

use std::collections::HashSet;
use std::path::Path;

use serde_json::Value;

use super::limits::{Budget, LONGEST_NAME};
use super::{Entry, Layer, Survey};
use crate::model::cause::{
    ConfigBom, ConfigEntryInvalid, ConfigSyntax, ConfigWrongRootKey, Count, LimitExceeded, Shadowed,
};
use crate::model::{Cause, ClientId, Format, RawFinding, Severity, Source};
use crate::stages::clients::rules::{Dialect, Shape, Stance};
use crate::stages::clients::rules_of;
use crate::stages::config::{Document, Fault, Flaw, MOST_LEVELS, MOST_VALUES, most_bytes};

/// Where one client or another keeps its servers, in lower case and without separators.
const ROOT_KEYS: [&str; 6] = ["mcpservers", "servers", "contextservers", "mcp", "mcpserver", "extensions"];

impl Survey<'_> {
    /// The entries of a file in the client's own form. None if there is no such file.
    pub fn entries(&mut self, path: &Path, layer: &Layer) -> Vec<Entry> {
        let dialect = self.rules().dialect(layer.portable);
        let Some(document) = self.document(path, dialect.format) else { return Vec::new() };
        let sharer = self.sharer_of(path, &document, &dialect.shape);
        if let Some(owner) = sharer.filter(|_| document.value.get(dialect.shape.root).is_none()) {
            self.leave_to(owner, path);
            return Vec::new();
        }
        let mut entries = self.entries_at(path, &[dialect.shape.root], layer);
        for pointer in dialect.shape.other_roots {
            entries.extend(self.entries_at(path, pointer, layer));
        }
        let is_plain = !(document.value.is_object() || document.value.is_null());
        if is_plain && document.faults.is_empty() {
            let finding = RawFinding::error(ConfigWrongRootKey::NotATable { expected: dialect.shape.root.into() });
            self.report(path, [self.about(path, finding)]);
        }
        let is_sharers = |pointer: &[&str]| sharer.is_some_and(|other| pointer == [rules_of(other).own.shape.root]);
        let mut misplaced = misplaced_roots(&document.value, &dialect.shape);
        misplaced.retain(|pointer| !is_sharers(pointer) && !dialect.shape.other_roots.contains(&pointer.as_slice()));
        for pointer in misplaced {
            let mut strays = self.entries_at(path, &pointer, layer);
            let names: HashSet<_> = entries.iter().map(|entry| entry.name.as_str()).collect();
            strays.retain(|stray| is_server(&stray.value) && !names.contains(stray.name.as_str()));
            let is_allowed = pointer.is_empty() && dialect.shape.root_is_optional;
            if !is_allowed && !strays.is_empty() {
                let expected = dialect.shape.root.to_owned();
                let finding = match pointer.is_empty() {
                    true => RawFinding::error(ConfigWrongRootKey::Missing { expected }),
                    false => RawFinding::error(ConfigWrongRootKey::Plain { expected, found: pointer.join(".") }),
                };
                let line = document.line_of(&pointer).unwrap_or(1);
                let finding = self.about(path, finding.line(line));
                strays.iter_mut().for_each(|stray| stray.reject(finding.clone()));
                self.report(path, [finding]);
            }
            entries.append(&mut strays);
        }
        entries
    }

    /// Another client that reads this file as it is, under a root key that is wrong for the present one.
    fn sharer_of(&self, path: &Path, document: &Document, shape: &Shape) -> Option<ClientId> {
        ClientId::ALL.iter().copied().find(|other| {
            let (rules, root) = (rules_of(*other), rules_of(*other).own.shape.root);
            let is_read_here = root == shape.root || shape.other_roots.contains(&[root].as_slice());
            !is_read_here && document.value[root].is_object() && (rules.shares)(path)
        })
    }

    /// Says that a file is another client's. It is worth a warning only if that client is not the one installed.
    fn leave_to(&mut self, owner: ClientId, path: &Path) {
        let may_be_mistake = self.is_installed(self.client) && !self.is_installed(owner);
        let severity = if may_be_mistake { Severity::Warning } else { Severity::Note };
        let finding = RawFinding::new(ConfigWrongRootKey::OtherClients { owner: owner.title().to_owned() }, severity);
        self.report(path, [self.about(path, finding)]);
    }

    /// The entries under these keys of a file. All are rejected if the client refuses the file.
    pub fn entries_at(&mut self, path: &Path, pointer: &[&str], layer: &Layer) -> Vec<Entry> {
        let dialect = self.rules().dialect(layer.portable);
        let Some(document) = self.document(path, dialect.format) else { return Vec::new() };
        let mut findings: Vec<_> =
            document.faults.iter().filter_map(|fault| self.judge(path, fault, dialect)).collect();
        findings.extend(self.container_fault(path, &document, pointer, &dialect.shape));
        let mut entries = self.members(path, &document, pointer, dialect, layer);
        for refusal in findings.iter().filter(|finding| finding.severity == Severity::Error) {
            entries.iter_mut().for_each(|entry| entry.reject(refusal.clone()));
        }
        for duplicate in &document.duplicates {
            let is_within = duplicate.pointer.iter().zip(pointer).all(|(a, b)| a == b);
            if let Some(key) = duplicate.pointer.last().filter(|_| is_within && !pointer.is_empty()) {
                let finding = RawFinding::warning(Shadowed::DuplicateKey { key: key.clone() });
                findings.push(self.about(path, finding.line(duplicate.line)));
            }
        }
        self.report(path, findings);
        let place = self.place_of(path);
        self.files[place].scope = Some(layer.scope);
        entries
    }

    /// Servers written into a file that the client never looks in for them. `loaded` are those that it does load.
    pub fn misfiled(&mut self, path: &Path, layer: &Layer, expected: &Path, loaded: &[Entry]) -> Vec<Entry> {
        let dialect = &Dialect::USUAL;
        let Some(document) = self.document(path, dialect.format) else { return Vec::new() };
        let layer = layer.clone().from(path.display().to_string()).apart();
        let root =
            [self.rules().own.shape.root, dialect.shape.root].into_iter().find(|key| document.value.get(key).is_some());
        let Some(root) = root else { return Vec::new() };
        let mut strays = self.members(path, &document, &[root], dialect, &layer);
        strays.retain(|stray| is_server(&stray.value));
        if strays.is_empty() {
            return strays;
        }
        strays.retain(|stray| loaded.iter().all(|entry| entry.name != stray.name));
        let severity = if strays.is_empty() { Severity::Warning } else { Severity::Error };
        let finding = RawFinding::new(Cause::ConfigWrongFile { expected: self.machine.abbreviate(expected) }, severity)
            .line(document.line_of(&[root]).unwrap_or(1));
        let finding = self.about(path, finding);
        strays.iter_mut().for_each(|stray| stray.reject(finding.clone()));
        self.report(path, [finding]);
        strays
    }

    fn members(
        &self,
        path: &Path,
        document: &Document,
        pointer: &[&str],
        dialect: &Dialect,
        layer: &Layer,
    ) -> Vec<Entry> {
        let mut budget = Budget::default();
        let mut entry = |key: &str, name: &str, value: &Value| {
            let pointer: Vec<String> = pointer.iter().copied().chain([key]).map(str::to_owned).collect();
            let line = document.line_of(&pointer);
            let source = Source { path: path.to_owned(), line, format: dialect.format, pointer };
            if let Some(refusal) = budget.refusal(name, value) {
                let name = &name[..name.floor_char_boundary(LONGEST_NAME)];
                let mut unread = Entry::new(name, Value::Null, source, layer);
                unread.reject(self.about(path, refusal.line(line.unwrap_or(1))));
                return unread;
            }
            let mut entry = Entry::new(name, value.clone(), source, layer);
            (dialect.shape.normalise)(&mut entry.value);
            entry
        };
        match document.at(pointer) {
            Some(Value::Object(table)) => table.iter().map(|(name, value)| entry(name, name, value)).collect(),
            Some(Value::Array(list)) => {
                let listed = |(index, value): (usize, &Value)| {
                    let name = value["name"].as_str().or(value["uses"].as_str());
                    entry(&index.to_string(), name.unwrap_or(&format!("#{}", index + 1)), value)
                };
                list.iter().enumerate().map(listed).collect()
            }
            _ => Vec::new(),
        }
    }

    fn judge(&self, path: &Path, fault: &Fault, dialect: &Dialect) -> Option<RawFinding> {
        let kind: &str = fault.flaw.into();
        let mut finding = match (dialect.stance(fault.flaw), fault.flaw) {
            (Stance::Accepted, Flaw::NotUtf8) => RawFinding::warning(ConfigSyntax::Garbled),
            (Stance::Accepted, _) | (Stance::Unknown, Flaw::Empty) => return None,
            (Stance::Unknown, Flaw::Bom) => RawFinding::note(ConfigBom::Unverified),
            (Stance::Unknown, _) => RawFinding::note(ConfigSyntax::Unverified { kind: kind.into() }),
            (_, flaw) => RawFinding::error(refusal(flaw, dialect.format)),
        };
        finding.evidence.clone_from(&fault.detail);
        finding.place.column = Some(fault.column);
        Some(self.about(path, finding.line(fault.line)))
    }

    /// A list where the client wants a table of names, or the reverse.
    fn container_fault(&self, path: &Path, document: &Document, pointer: &[&str], shape: &Shape) -> Option<RawFinding> {
        let container = document.at(pointer).filter(|_| pointer.last() == Some(&shape.root))?;
        let fits = container.is_null() || if shape.is_list { container.is_array() } else { container.is_object() };
        let key = shape.root.to_owned();
        let finding = RawFinding::error(match shape.is_list {
            true => ConfigEntryInvalid::RootNotAList { key },
            false => ConfigEntryInvalid::RootNotATable { key },
        });
        (!fits).then(|| self.about(path, finding.line(document.line_of(pointer).unwrap_or(1))))
    }
}

/// Why a client refuses a file with this flaw.
fn refusal(flaw: Flaw, format: Format) -> Cause {
    match flaw {
        Flaw::Bom => ConfigBom::Plain.into(),
        Flaw::Utf16 => ConfigSyntax::Utf16.into(),
        Flaw::NotUtf8 => ConfigSyntax::NotUtf8.into(),
        Flaw::Empty => ConfigSyntax::Empty.into(),
        Flaw::Comment => ConfigSyntax::Comment.into(),
        Flaw::TrailingComma => ConfigSyntax::TrailingComma.into(),
        Flaw::MissingComma => ConfigSyntax::MissingComma.into(),
        Flaw::SmartQuote => ConfigSyntax::SmartQuote.into(),
        Flaw::SingleQuote => ConfigSyntax::SingleQuote.into(),
        Flaw::BareKey => ConfigSyntax::BareKey.into(),
        Flaw::BadEscape => ConfigSyntax::BadEscape.into(),
        Flaw::ControlCharacter => ConfigSyntax::ControlCharacter.into(),
        Flaw::WideSpace => ConfigSyntax::WideSpace.into(),
        Flaw::BareReturn => ConfigSyntax::BareReturn.into(),
        Flaw::TabIndent => ConfigSyntax::TabIndent.into(),
        Flaw::CodeFence => ConfigSyntax::CodeFence.into(),
        Flaw::NoBraces => ConfigSyntax::NoBraces.into(),
        Flaw::Truncated => ConfigSyntax::Truncated.into(),
        Flaw::ExtraText => ConfigSyntax::ExtraText.into(),
        Flaw::Unexpected => ConfigSyntax::Unexpected.into(),
        Flaw::Parser => ConfigSyntax::Parser.into(),
        Flaw::Unreadable => ConfigSyntax::Unreadable.into(),
        Flaw::NotAFile => LimitExceeded::FileNotAFile.into(),
        Flaw::TooLarge => LimitExceeded::FileTooLarge { most: Count((most_bytes(format) >> 20) as usize) }.into(),
        Flaw::TooManyValues => LimitExceeded::FileTooManyValues { most: Count(MOST_VALUES) }.into(),
        Flaw::TooDeep => LimitExceeded::FileTooDeep { most: Count(MOST_LEVELS) }.into(),
        Flaw::TooManyAliases => LimitExceeded::FileTooManyAliases.into(),
    }
}

fn is_server(value: &Value) -> bool {
    let names_target = |key: &&str| value[key].is_string() || value[key].is_array();
    ["command", "cmd", "url", "serverUrl", "httpUrl", "uri"].iter().any(names_target)
}

/// The places besides the client's root key that may hold servers. The top of the file is the empty pointer.
fn misplaced_roots<'a>(file: &'a Value, shape: &Shape) -> Vec<Vec<&'a str>> {
    let Some(top) = file.as_object() else { return Vec::new() };
    let is_root = |key: &str| ROOT_KEYS.contains(&key.to_lowercase().replace(['_', '-', '.', ' '], "").as_str());
    let mut pointers = Vec::new();
    for (key, value) in top.iter().filter(|(key, _)| *key != shape.root && is_root(key)) {
        pointers.push(vec![key.as_str()]);
        if value["servers"].is_object() {
            pointers.push(vec![key, "servers"]);
        }
    }
    if !top.contains_key(shape.root) && top.iter().all(|(key, value)| key == "$schema" || is_server(value)) {
        pointers.push(Vec::new());
    }
    pointers
}
