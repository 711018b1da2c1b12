//! Turns an entry in its client's shape into a registration, and finds what the client would refuse in it.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use super::entry::as_text;
use super::limits::{MOST_ENTRY_BYTES, entry_too_large};
use super::{Entry, Survey, strings};
use crate::model::cause::{ConfigEntryInvalid, StaleSetting, WrongTransport};
use crate::model::{Code, Definition, Identity, RawFinding, Registration, Severity, Standing, Transport};
use crate::stages::clients::rules::{Kind, Shape, Stance, Switch, Typing, UsualFolder, Voids};

impl Survey<'_> {
    /// `None` for an entry that only switches off a server defined somewhere that Trilight cannot see.
    pub(super) fn decode(&mut self, mut entry: Entry, ad_hoc: bool) -> Option<Registration> {
        let shape = &self.rules().dialect(entry.layer.portable).shape;
        let is_switch = |key: &String| shape.switches.iter().any(|switch| switch.0 == key);
        let is_only_switch = entry.value.as_object().is_some_and(|keys| !keys.is_empty() && keys.keys().all(is_switch));
        if is_only_switch && shape.typing == Typing::Required {
            return None;
        }
        let mut reader = Reader { shape, entry: &entry.value, findings: Vec::new() };
        let mut definition = reader.definition();
        let mut findings = reader.findings;
        let path = entry.source.path.clone();
        if let Some(Switch(key, _)) = shape.switches.iter().find(|Switch(key, off)| entry.value[key] == *off) {
            self.switch_off(&mut entry, &path, key);
        }
        if entry.standing == Standing::Active {
            findings.extend(self.include_files(&mut entry, &definition));
        }
        if entry.pinned.values().map(String::len).sum::<usize>() > MOST_ENTRY_BYTES {
            findings.push(entry_too_large());
            (entry.pinned, entry.context) = Default::default();
        }
        let starts_here = self.rules().launch.folder == UsualFolder::Current && entry.context.folder.is_none();
        if starts_here && !ad_hoc && self.trusted_folder().is_none() {
            entry.context.untrusted_folder = self.current_folder().map(Path::to_owned);
        }
        // What is left of an entry in a broken file would only draw findings that mislead.
        let matters = entry.standing == Standing::Active
            || (entry.standing != Standing::Rejected && shape.invalid_entry == Voids::File);
        for mut finding in findings.into_iter().filter(|_| matters) {
            finding.place.entry = Some(entry.name.clone());
            let finding = self.about(&path, finding.line(entry.source.line.unwrap_or(1)));
            if finding.severity == Severity::Error {
                self.report(&path, [finding.clone()]);
                entry.standing = Standing::Rejected;
            }
            entry.findings.push(finding);
        }
        definition.extra.append(&mut entry.pinned);
        let filter = &mut entry.context.tool_filter;
        filter.allowed = shape.allow_list.and_then(|list| list.read(&entry.value));
        filter.denied.extend(shape.deny_list.iter().flat_map(|key| strings(&entry.value[key])).map(str::to_owned));
        let Entry { name, layer, .. } = entry;
        // Few clients record when a project was open. Git's index changes with any work in it.
        let worked_in = layer.project.as_deref().and_then(|project| self.repository_of(project));
        let worked_at = worked_in.and_then(|root| root.join(".git").join("index").metadata().ok()?.modified().ok());
        Some(Registration {
            identity: Identity {
                client: self.client,
                scope: layer.scope,
                project: layer.project,
                origin: layer.origin,
                name,
            },
            source: Some(entry.source),
            definition,
            entry: entry.value,
            context: entry.context,
            standing: entry.standing,
            trust: layer.trust,
            ad_hoc,
            last_used: entry.last_used.or(worked_at.map(Into::into)),
            findings: entry.findings,
        })
    }

    /// Rejects the neighbours of an invalid entry, where the client validates a file as a whole.
    pub(super) fn void_files(&self, registrations: &mut [Registration]) {
        let voids_file =
            |r: &&Registration| self.rules().dialect(r.context.portable).shape.invalid_entry == Voids::File;
        let is_invalid = |f: &RawFinding| f.code() == Code::ConfigEntryInvalid && f.severity == Severity::Error;
        let culprits: Vec<_> = registrations
            .iter()
            .filter(voids_file)
            .filter(|registration| registration.findings.iter().any(is_invalid))
            .filter_map(|registration| Some((registration.source.clone()?, registration.identity.name.clone())))
            .collect();
        for registration in registrations.iter_mut().filter(|registration| registration.standing == Standing::Active) {
            let path = registration.source.as_ref().map(|source| &source.path);
            if let Some((source, name)) = culprits.iter().find(|(source, _)| Some(&source.path) == path) {
                let finding = RawFinding::error(ConfigEntryInvalid::Neighbour { name: name.clone() })
                    .line(source.line.unwrap_or(1));
                registration.findings.push(self.about(&source.path, finding));
                registration.standing = Standing::Rejected;
            }
        }
    }

    /// Rejects the servers whose names the client refuses. It finds that out as it starts each, so no other suffers.
    pub(super) fn refuse_names(&self, registrations: &mut [Registration]) {
        let Some(signs) = self.rules().name_signs else { return };
        for registration in registrations.iter_mut().filter(|registration| registration.standing == Standing::Active) {
            let name = &registration.identity.name;
            if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || signs.contains(c)) {
                let cause = ConfigEntryInvalid::RefusedName { name: name.clone(), allowed: signs.to_owned() };
                registration.findings.push(RawFinding::error(cause).client(self.client));
                registration.standing = Standing::Rejected;
            }
        }
    }
}

struct Reader<'a> {
    shape: &'static Shape,
    entry: &'a Value,
    findings: Vec<RawFinding>,
}

impl Reader<'_> {
    fn refuse(&mut self, why: ConfigEntryInvalid) {
        self.findings.push(RawFinding::error(why));
    }

    fn definition(&mut self) -> Definition {
        let (shape, entry) = (self.shape, self.entry);
        let mut definition = Definition::default();
        if !entry.is_object() {
            self.refuse(ConfigEntryInvalid::NotAnEntry);
            return definition;
        }
        let address = shape.urls.iter().find(|(key, _)| entry.get(key).is_some());
        match self.kind(address.map(|(_, transport)| *transport)) {
            Kind::Stdio => self.process(&mut definition),
            kind @ (Kind::Http | Kind::Sse) => {
                definition.transport = if kind == Kind::Sse { Transport::Sse } else { Transport::Http };
                self.remote(&mut definition, address.or(shape.urls.first()).map_or("url", |(key, _)| key));
            }
            Kind::Unsupported => self.findings.push(RawFinding::note(WrongTransport::NotSpoken)),
            Kind::BuiltIn => self.findings.push(RawFinding::note(WrongTransport::BuiltIn)),
        }
        for key in shape.numbers.iter().filter(|key| entry.get(key).is_some_and(|value| !value.is_number())) {
            self.refuse(ConfigEntryInvalid::NotANumber { key: key.to_string() });
        }
        if let Some(key) = (shape.forbidden)(entry) {
            self.refuse(ConfigEntryInvalid::ForbiddenKey { key: key.to_string() });
        }
        let says_something = |key: &&&str| entry.get(key).is_some_and(|value| *value != (**key == "enabled"));
        for key in shape.ignored.iter().filter(says_something) {
            self.findings.push(RawFinding::warning(StaleSetting::IgnoredKey { key: key.to_string() }));
        }
        let pinned = shape.pinned.iter().filter_map(|key| Some((key, entry.get(key)?)));
        definition.extra.extend(pinned.map(|(key, value)| ((*key).to_owned(), format!("{key}={value}"))));
        definition
    }

    fn kind(&mut self, address: Option<Transport>) -> Kind {
        let Shape { types, typing, command, .. } = self.shape;
        let implied = match address.filter(|_| self.entry.get(command).is_none()) {
            None => Kind::Stdio,
            Some(Transport::Sse) => Kind::Sse,
            Some(_) => Kind::Http,
        };
        let Some(written) = self.entry.get("type") else {
            if *typing == Typing::Required || (*typing == Typing::RequiredForUrl && implied != Kind::Stdio) {
                let is_sse = self.entry["url"].as_str().is_some_and(|url| url.trim_end_matches('/').ends_with("/sse"));
                let name_of = |wanted| types.iter().find(|(_, kind)| *kind == wanted).map(|(name, _)| *name);
                let suggestion = name_of(Kind::Sse).filter(|_| is_sse).or(name_of(implied));
                self.refuse(ConfigEntryInvalid::MissingType { r#type: suggestion.unwrap_or_default().into() });
            }
            return implied;
        };
        let known = types.iter().find(|(name, _)| written == name).map(|(_, kind)| *kind);
        if known.is_none() && *typing != Typing::Hint {
            let allowed: Vec<_> = types.iter().map(|(name, _)| *name).collect();
            self.refuse(ConfigEntryInvalid::UnknownType { allowed: allowed.join(", ") });
        }
        match known {
            // Where `type` is only a hint, the keys that are there decide between a program and an address.
            Some(Kind::Stdio) if *typing == Typing::Hint => implied,
            Some(Kind::Http | Kind::Sse) if *typing == Typing::Hint && address.is_none() => implied,
            known => known.unwrap_or(implied),
        }
    }

    fn process(&mut self, definition: &mut Definition) {
        let shape = self.shape;
        match shape.args {
            Some(args) => {
                definition.command = self.text(shape.command);
                definition.args = self.list(args);
            }
            None => {
                let mut words = self.list(shape.command).into_iter();
                definition.command = words.next();
                definition.args = words.collect();
            }
        }
        definition.command.take_if(|command| command.trim().is_empty());
        if definition.command.is_none() && self.findings.is_empty() {
            let is_remote =
                shape.urls.is_empty() && ["url", "serverUrl"].iter().any(|key| self.entry.get(key).is_some());
            self.refuse(match is_remote {
                true => ConfigEntryInvalid::StdioOnly,
                false => ConfigEntryInvalid::MissingKey { key: shape.command.into() },
            });
        }
        definition.env = self.table(shape.env, shape.scalar_env);
        definition.cwd = shape.cwd.and_then(|key| self.text(key));
    }

    fn remote(&mut self, definition: &mut Definition, url_key: &str) {
        definition.url = self.text(url_key).filter(|url| !url.trim().is_empty());
        if definition.url.is_none() && self.findings.is_empty() {
            self.refuse(ConfigEntryInvalid::MissingKey { key: url_key.to_string() });
        }
        if definition.url.take_if(|url| url.starts_with("unix://") || url.starts_with("pipe://")).is_some() {
            self.findings.push(RawFinding::note(WrongTransport::NotSpoken));
        }
        let headers = self.table(self.shape.headers, self.shape.scalar_env);
        definition.headers = headers.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        definition.header_helper = self.shape.header_helper.and_then(|key| self.text(key));
    }

    /// A key's value, with null taken for absence unless the client checks types strictly.
    fn present(&self, key: &str) -> Option<Value> {
        self.entry.get(key).filter(|value| !value.is_null() || self.shape.scalar_args == Stance::Refused).cloned()
    }

    fn text(&mut self, key: &str) -> Option<String> {
        self.scalar(key, &self.present(key)?, Stance::Refused)
    }

    fn scalar(&mut self, key: &str, value: &Value, stance: Stance) -> Option<String> {
        let is_plain = !(value.is_array() || value.is_object());
        match stance {
            _ if value.is_string() => {}
            Stance::Accepted if is_plain => {}
            Stance::Unknown if is_plain => {
                self.findings.push(RawFinding::note(ConfigEntryInvalid::MaybeNotText { key: key.into() }));
            }
            _ => self.refuse(ConfigEntryInvalid::NotText { key: key.to_string() }),
        }
        as_text(value)
    }

    fn list(&mut self, key: &str) -> Vec<String> {
        let stance = self.shape.scalar_args;
        match self.present(key) {
            None => Vec::new(),
            Some(Value::Array(items)) => {
                let items = items.iter().enumerate();
                items.filter_map(|(index, item)| self.scalar(&format!("{key}.{index}"), item, stance)).collect()
            }
            Some(other) => {
                self.refuse(ConfigEntryInvalid::NotAList { key: key.to_string() });
                as_text(&other).into_iter().collect()
            }
        }
    }

    fn table(&mut self, key: &str, stance: Stance) -> BTreeMap<String, Option<String>> {
        match self.present(key) {
            None => BTreeMap::new(),
            Some(Value::Object(members)) => {
                let text =
                    |(name, value): (&String, _)| (name.clone(), self.scalar(&format!("{key}.{name}"), value, stance));
                members.iter().map(text).collect()
            }
            Some(_) => {
                self.refuse(ConfigEntryInvalid::NotATable { key: key.to_string() });
                BTreeMap::new()
            }
        }
    }
}
