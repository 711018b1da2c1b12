//! Expands an entry's values as its client would, and reports those that will not be what their author meant.

use crate::model::cause::{EmptySecret, StaleSetting, UnexpandedPath, UnsetVariable};
use crate::model::machine::Machine;
use crate::model::redact::{is_example, is_secret_name};
use crate::model::{Basis, Cause, Environment, RawFinding, Registration, Severity, SpawnStyle, Standing};
use crate::stages::clients::expansion::{Expander, Field, Form, Gap, Reference, starts_with_tilde};
use crate::stages::clients::rules::Start;
use crate::stages::clients::rules_of;

/// Of one entry. Nobody reads more, and each is compared with all before it.
const MOST_WARNINGS: usize = 100;
const FOLDER_VARIABLES: [&str; 8] = ["HOME", "PATH", "PWD", "APPDATA", "LOCALAPPDATA", "USERPROFILE", "TEMP", "TMPDIR"];

pub(super) struct Values<'a> {
    expander: Expander<'a>,
    registration: &'a Registration,
    basis: Basis,
    /// The arguments go to a shell, which has its own way with `~` and variables.
    is_for_shell: bool,
    pub unknowns: Vec<String>,
    pub findings: Vec<RawFinding>,
}

impl<'a> Values<'a> {
    pub fn new(machine: &'a Machine, start: &Start<'a>, env: &'a Environment, basis: Basis) -> Self {
        let registration = start.registration;
        let Registration { identity, context, definition, .. } = registration;
        let rules = rules_of(identity.client);
        let runs_script = |arg: &String| ["-c", "-lc", "-ic", "/c", "-command"].contains(&arg.to_lowercase().as_str());
        let is_elsewhere = |command: &str| ["wsl", "ssh"].contains(&command.trim_end_matches(".exe"));
        let mut values = Self {
            expander: Expander {
                rules: &rules.dialect(context.portable).expansion,
                env,
                placeholders: &context.placeholders,
                home: &machine.home,
                workspace: (context.folder.is_some() || registration.ad_hoc).then_some(start.folder),
            },
            registration,
            basis,
            is_for_shell: rules.launch.style == SpawnStyle::Shell
                || definition.args.iter().any(runs_script)
                || definition.command.as_deref().is_some_and(is_elsewhere),
            unknowns: Vec::new(),
            findings: Vec::new(),
        };
        context.unknowns.iter().for_each(|name| values.held_by_client(name, "env"));
        values
    }

    /// `key` says where the text stands in the entry.
    pub fn expand(&mut self, written: &str, field: Field, key: &str) -> String {
        let (value, gaps) = self.expander.expand(written, field);
        let is_shells = self.is_for_shell && field == Field::Argument;
        for (gap, reference) in gaps {
            // A server such as mcp-remote fills in its own variables where its arguments name them.
            let is_servers = field == Field::Argument
                && value.contains(reference.written)
                && self.registration.definition.env.contains_key(reference.name);
            match gap {
                Gap::HeldByClient => self.held_by_client(reference.written, key),
                _ if is_servers || (is_shells && value.contains(reference.written)) => {}
                Gap::Unset => self.unset(reference.name, key),
                Gap::Foreign => self.foreign(written, &reference, key),
            }
        }
        // The value of `--flag=VALUE`.
        let operand = value.split_once('=').filter(|_| value.starts_with('-')).map_or(value.as_str(), |(_, rest)| rest);
        if field != Field::Remote && !is_shells && starts_with_tilde(operand) {
            self.report(RawFinding::warning(UnexpandedPath::Tilde { key: key.into(), text: "~".into() }));
            self.may_be_expanded("~");
        }
        if let Some(escape) = swallowed_backslash(operand) {
            self.report(RawFinding::error(Cause::MangledPath { key: key.into(), text: escape.into() }));
        }
        value
    }

    /// For a value that no probe uses, and whose gaps are therefore no finding.
    pub fn expand_quietly(&self, written: &str) -> String {
        self.expander.expand(written, Field::Remote).0
    }

    /// A variable or a header, which may be a credential.
    pub fn named(&mut self, written: &str, field: Field, table: &str, name: &str) -> String {
        let (reported, key) = (self.findings.len(), format!("{table}.{name}"));
        let value = self.expand(written, field, &key);
        if self.findings.len() == reported && is_secret_name(name) {
            let name = name.to_owned();
            match value.trim().trim_start_matches("Bearer").trim_start() {
                "" => self.report(RawFinding::warning(EmptySecret::Plain { name })),
                token if is_example(token) => self.report(RawFinding::warning(EmptySecret::Example { name })),
                _ => {}
            }
        }
        value
    }

    pub fn unset(&mut self, name: &str, key: &str) {
        if self.basis != Basis::Own || self.registration.context.withheld.iter().any(|withheld| withheld == name) {
            self.unknowns.push(name.to_owned());
            self.report(RawFinding::note(UnsetVariable::Modelled { name: name.into(), key: key.into() }));
        } else {
            self.report(RawFinding::warning(UnsetVariable::Plain { name: name.into(), key: key.into() }));
        }
    }

    /// A variable that the client does not let an entry set.
    pub fn ignored(&mut self, name: &str) {
        self.report(RawFinding::warning(StaleSetting::IgnoredVariable { name: name.into() }));
    }

    pub fn report(&mut self, finding: RawFinding) {
        let finding = finding.client(self.registration.identity.client);
        let is_in_use = !matches!(self.registration.standing, Standing::Disabled | Standing::Shadowed);
        let has_room = self.findings.len() < MOST_WARNINGS || finding.severity == Severity::Error;
        if is_in_use && has_room && !self.findings.contains(&finding) {
            self.findings.push(finding);
        }
    }

    fn held_by_client(&mut self, name: &str, key: &str) {
        self.unknowns.push(name.to_owned());
        self.report(RawFinding::note(UnsetVariable::HeldByClient { name: name.into(), key: key.into() }));
    }

    /// A reference in some other client's syntax, which reaches the server as written.
    fn foreign(&mut self, written: &str, reference: &Reference<'_>, key: &str) {
        let Some((before, after)) = written.split_once(reference.written) else { return };
        let is_folder = FOLDER_VARIABLES.contains(&reference.name.to_uppercase().as_str());
        let stands_alone = before.is_empty() || before.ends_with(['=', ' ', ':', ';']);
        // `$` and `%` also turn up inside passwords and addresses.
        let is_meant = match reference.form {
            Form::Bare | Form::Percent => {
                stands_alone && (is_folder || reference.name.contains('_') || after.starts_with('\\'))
            }
            _ => true,
        };
        let shown =
            reference.written.split_once(":-").map_or(reference.written.to_owned(), |(head, _)| format!("{head}}}"));
        let text = shown.clone();
        let finding = if is_folder || reference.form == Form::Editor || after.starts_with(['/', '\\']) {
            RawFinding::warning(UnexpandedPath::Variable { key: key.into(), text })
        } else {
            RawFinding::warning(UnsetVariable::NotExpanded { name: reference.name.into(), key: key.into(), text })
        };
        if is_meant {
            self.report(finding);
            self.may_be_expanded(&shown);
        }
    }

    /// Where the client's rules are only assumed, it may fill in what is left as written here.
    fn may_be_expanded(&mut self, text: &str) {
        if self.expander.rules.is_assumed {
            self.unknowns.push(text.to_owned());
        }
    }
}

/// The escape that ate a backslash and a letter of a Windows path: in JSON, `"C:\tools"` holds a tab.
fn swallowed_backslash(value: &str) -> Option<&'static str> {
    const ESCAPES: [(char, &str); 5] =
        [('\t', "\\t"), ('\n', "\\n"), ('\r', "\\r"), ('\u{8}', "\\b"), ('\u{c}', "\\f")];
    let escape_of = |character| ESCAPES.iter().find(|(control, _)| *control == character).map(|(_, escape)| *escape);
    let after_start = match value.as_bytes() {
        [drive, b':', ..] if drive.is_ascii_alphabetic() => &value[2..],
        [b'%', ..] => value[1..].split_once('%')?.1,
        [b'.', ..] => value.trim_start_matches('.'),
        [b'\\', ..] => value,
        _ => return None,
    };
    let is_path = after_start.starts_with(|first| first == '\\' || escape_of(first).is_some());
    after_start.trim_end().chars().find_map(escape_of).filter(|_| is_path)
}
