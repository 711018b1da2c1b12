//! One mend, with the finding that calls for it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};
use ts_rs::TS;

use super::edit::Edit;
use super::install::Order;
use crate::model::RawFinding;
use crate::model::i18n::Language;
use crate::stages::shim::stand_in::StandIn;

/// Its words are the Fluent message `repair-KIND`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, Display, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Kind {
    AbsolutePath,
    AddToPath,
    DirectLaunch,
    Update,
    RaiseLimit,
    CmdWrapper,
    StandIn,
    WrapBeside,
    SplitCommand,
    ExpandPath,
    TrustFolder,
    PlainUtf8,
    TrailingComma,
    RootKey,
    AddType,
    MoveSetting,
}

impl Kind {
    pub const NAMES: &[&str] = <Self as VariantNames>::VARIANTS;

    /// Whether it leaves no fault of its kind in the file, so that one seen later has come back.
    pub(super) fn mends_whole_file(self) -> bool {
        matches!(self, Self::PlainUtf8 | Self::TrailingComma | Self::RootKey)
    }

    /// Whether it writes a path that means nothing on another machine.
    pub(super) fn writes_local_path(self) -> bool {
        use Kind::*;
        matches!(self, AbsolutePath | AddToPath | DirectLaunch | Update | StandIn | WrapBeside | ExpandPath)
    }
}

/// A Fluent message with parameters that may still hold a secret.
#[derive(Clone)]
pub(super) struct Phrase {
    pub id: String,
    pub params: Vec<(&'static str, String)>,
}

impl Phrase {
    pub fn new(id: impl ToString) -> Self {
        Self { id: id.to_string(), params: Vec::new() }
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.params.push((name, value.to_string()));
        self
    }

    pub fn words(&self, language: Language, redactor: &crate::model::redact::Redactor) -> String {
        let values: Vec<_> = self.params.iter().map(|(name, value)| (*name, redactor.text(value))).collect();
        let params: Vec<_> = values.iter().map(|(name, value)| (*name, value as &dyn ToString)).collect();
        language.format(&self.id, &params)
    }
}

#[derive(Clone)]
pub(super) struct Step {
    pub kind: Kind,
    /// `None` for an update, which the user asks for.
    pub reason: Option<RawFinding>,
    pub title: Phrase,
    pub edits: Vec<Edit>,
    /// The file to edit, where that is not the entry's own.
    pub elsewhere: Option<PathBuf>,
    /// The edits of a direct launch are known only once the registry has named a version.
    pub package: Option<Wanted>,
    /// The name of the server that it adds.
    pub adds: Option<String>,
    /// The copy of Trilight that the edits put on the server's PATH.
    pub stand_in: Option<StandIn>,
    pub cautions: Vec<Phrase>,
    pub obstacle: Option<Phrase>,
}

#[derive(Clone)]
pub(super) struct Wanted {
    pub order: Order,
    pub version: Option<String>,
    /// The installation that an update leaves. A runner's copy is in its cache.
    pub replaces: Option<PathBuf>,
    /// The command that runs a script, as it is to be written.
    pub runtime: Option<String>,
    /// The server's own arguments, as they are written.
    pub args: Vec<String>,
}

impl Step {
    pub fn new(kind: Kind, edits: Vec<Edit>) -> Self {
        let title = Phrase::new(format!("repair-{kind}"));
        Self {
            kind,
            reason: None,
            title,
            edits,
            elsewhere: None,
            package: None,
            adds: None,
            stand_in: None,
            cautions: Vec::new(),
            obstacle: None,
        }
    }

    pub fn with(mut self, name: &'static str, value: impl ToString) -> Self {
        self.title = self.title.with(name, value);
        self
    }

    /// Adds the message's `.caution`, with the parameters given so far.
    pub fn cautioned(mut self) -> Self {
        self.cautions.push(Phrase { id: format!("{}.caution", self.title.id), ..self.title.clone() });
        self
    }

    pub fn because(self, reason: &RawFinding) -> Self {
        Self { reason: Some(reason.clone()), ..self }
    }
}
