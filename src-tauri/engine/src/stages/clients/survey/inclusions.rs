//! The files that an entry draws on. They are read while discovering, so that what is approved is what is launched.

use std::path::Path;

use super::limits::{MOST_ENTRY_BYTES, entry_too_large};
use super::{Entry, Survey};
use crate::model::cause::ConfigEntryInvalid;
use crate::model::{Definition, RawFinding, Severity};
use crate::stages::clients::expansion::{Expander, Field, Form, Gap, references, starts_with_tilde};
use crate::stages::config::dotenv;

impl Survey<'_> {
    pub(super) fn include_files(&mut self, entry: &mut Entry, definition: &Definition) -> Vec<RawFinding> {
        let dialect = self.rules().dialect(entry.layer.portable);
        let mut findings = Vec::new();
        // Only a client whose rules are known fails on a file that is missing.
        let severity = if self.rules().launch.opening.verified { Severity::Error } else { Severity::Warning };
        let machine = self.machine;
        let mut unread = |path: &Path| {
            let is_too_large = path.metadata().is_ok_and(|file| file.is_file() && file.len() > MOST_ENTRY_BYTES as u64);
            let missing = ConfigEntryInvalid::MissingFile { path: machine.abbreviate(path) };
            findings.push(if is_too_large { entry_too_large() } else { RawFinding::new(missing, severity) });
        };

        let env_file = dialect.shape.env_file.and_then(|key| entry.value[key].as_str()).map(str::to_owned);
        if let Some(written) = env_file.filter(|_| definition.command.is_some()) {
            let expander = Expander {
                rules: &dialect.expansion,
                env: &self.machine.env,
                placeholders: &entry.context.placeholders,
                home: &self.machine.home,
                workspace: entry.context.folder.as_deref(),
            };
            let (expanded, gaps) = expander.expand(&written, Field::Folder);
            let path = entry.context.folder.as_ref().unwrap_or(&self.machine.home).join(expanded);
            entry.pinned.insert("env-file".to_owned(), format!("envFile={written}"));
            if gaps.iter().any(|(gap, _)| *gap == Gap::HeldByClient) {
                entry.context.unknowns.push(written.clone());
            } else if let Some(text) = self.text(&path) {
                let variables = dotenv::parse(&text).into_iter().collect();
                entry.pin_variables(&path, &variables);
                entry.context.env_file = variables;
            } else {
                unread(&path);
            }
        }

        let Definition { command, args, env, cwd, url, headers, .. } = definition;
        let texts =
            command.iter().chain(args).chain(env.values().flatten()).chain(cwd).chain(url).chain(headers.values());
        let is_file =
            |form| matches!(form, Form::PlainFile | Form::FileColon) && dialect.expansion.forms.contains(&form);
        for reference in texts.flat_map(|text| references(text)).filter(|reference| is_file(reference.form)) {
            let path = match starts_with_tilde(reference.name) {
                true => self.machine.home.join(reference.name.get(2..).unwrap_or_default()),
                false => entry.source.path.parent().unwrap_or(Path::new("")).join(reference.name),
            };
            match self.text(&path) {
                Some(text) => {
                    let placeholder = format!("file:{}", reference.name);
                    entry.pinned.insert(placeholder.clone(), text.trim().to_owned());
                    entry.context.placeholders.insert(placeholder, text.trim().to_owned());
                }
                None => unread(&path),
            }
        }
        findings
    }
}
