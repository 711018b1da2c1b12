//! A finding is a cause with its weight and evidence, never a sentence, so that a stored one reads in any language.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Cause, ClientId, Code, Layer};
use crate::model::redact::{Redacted, Redactor};

const LONGEST_EVIDENCE: usize = 600;

/// Ordered from the mildest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

/// A finding as it is stored and shown. Its words are the Fluent message `CODE`, or `CODE--VARIANT`, and that message's `.remedy`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Finding<Text = Redacted> {
    pub code: Code,
    pub variant: Option<String>,
    pub severity: Severity,
    /// The light that it explains, if it belongs to one.
    pub layer: Option<Layer>,
    pub params: BTreeMap<String, Text>,
    /// The decisive line of output.
    pub evidence: Option<Text>,
}

/// A finding that may still hold a secret. It lives in memory only.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RawFinding {
    pub cause: Cause,
    pub severity: Severity,
    pub layer: Option<Layer>,
    pub evidence: Option<String>,
    /// Any sentence may name it, as `$client`.
    pub client: Option<ClientId>,
    pub place: Place,
}

/// Where in a config file a finding is. Its sentence has these as `$file`, `$line`, `$column` and `$name`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Place {
    pub file: Option<String>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// The name of the entry.
    pub entry: Option<String>,
}

impl RawFinding {
    pub fn new(cause: impl Into<Cause>, severity: Severity) -> Self {
        Self { cause: cause.into(), severity, layer: None, evidence: None, client: None, place: Place::default() }
    }

    pub fn error(cause: impl Into<Cause>) -> Self {
        Self::new(cause, Severity::Error)
    }

    pub fn warning(cause: impl Into<Cause>) -> Self {
        Self::new(cause, Severity::Warning)
    }

    pub fn note(cause: impl Into<Cause>) -> Self {
        Self::new(cause, Severity::Note)
    }

    pub fn code(&self) -> Code {
        self.cause.code()
    }

    pub fn layer(mut self, layer: Layer) -> Self {
        self.layer = Some(layer);
        self
    }

    pub fn evidence(mut self, line: impl Into<String>) -> Self {
        self.evidence = Some(line.into());
        self
    }

    pub fn client(mut self, client: ClientId) -> Self {
        self.client = Some(client);
        self
    }

    pub fn line(mut self, line: u32) -> Self {
        self.place.line = Some(line);
        self
    }

    /// As it would be stored, but not yet redacted.
    pub(crate) fn spelled(&self) -> Finding<String> {
        let (variant, mut params) = self.cause.spelling();
        let context = [
            ("client", self.client.map(|client| client.title().to_owned())),
            ("file", self.place.file.clone()),
            ("line", self.place.line.map(|line| line.to_string())),
            ("column", self.place.column.map(|column| column.to_string())),
            ("name", self.place.entry.clone()),
        ];
        for (name, value) in context {
            if let Some(value) = value {
                params.entry(name.to_owned()).or_insert(value);
            }
        }
        let (severity, layer, evidence) = (self.severity, self.layer, self.evidence.clone());
        Finding { code: self.code(), variant, severity, layer, params, evidence }
    }
}

impl Finding {
    /// For telling one cause from another. Its fields are redacted, so they are no data to act on.
    /// `None` for a spelling that this release does not know.
    pub fn cause(&self) -> Option<Cause> {
        let params = self.params.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        Cause::from_spelling(self.code, self.variant.as_deref(), params).ok()
    }

    /// The finding that this one was made from, provided that redaction took nothing out of its cause.
    pub(crate) fn restored(&self) -> Option<RawFinding> {
        let cause = self.cause()?;
        let (_, params) = cause.spelling();
        let is_whole = params.keys().all(|name| self.params.get(name).is_some_and(Redacted::is_whole));
        let evidence = self.evidence.as_ref().map(|line| line.as_str().to_owned());
        is_whole.then(|| RawFinding { layer: self.layer, evidence, ..RawFinding::new(cause, self.severity) })
    }
}

impl Redactor {
    pub fn finding(&self, raw: &RawFinding) -> Finding {
        let Finding { code, variant, severity, layer, params, evidence } = raw.spelled();
        let params = params.into_iter().map(|(name, value)| (name, self.text(&value).clipped(LONGEST_EVIDENCE)));
        let evidence = evidence.map(|line| self.output(&line).clipped(LONGEST_EVIDENCE));
        Finding { code, variant, severity, layer, params: params.collect(), evidence }
    }
}
