//! A note that holds for many servers is said once.

use std::collections::BTreeSet;

use crate::engine::Status;
use crate::model::cause::DownloadsOnStart;
use crate::model::i18n::Language;
use crate::model::redact::printable;
use crate::model::{Cause, Finding};

const MOST_NAMED: usize = 8;

/// The servers that download their package on first use, where there are several.
pub struct SharedNote {
    names: BTreeSet<String>,
}

impl SharedNote {
    pub fn among<'a>(statuses: impl IntoIterator<Item = &'a Status>) -> Option<Self> {
        let noted = statuses.into_iter().filter(|status| status.findings.iter().any(Self::stands_for));
        let names: BTreeSet<String> = noted.map(|status| printable(status.server.name())).collect();
        (names.len() > 1).then_some(Self { names })
    }

    /// A cold start that was timed is news about its one server.
    pub fn stands_for(finding: &Finding) -> bool {
        matches!(finding.cause(), Some(Cause::DownloadsOnStart(DownloadsOnStart::Plain { .. })))
    }

    pub fn message(&self, language: Language) -> String {
        let more = (self.names.len() > MOST_NAMED).then_some("…");
        let names: Vec<&str> = self.names.iter().take(MOST_NAMED).map(String::as_str).chain(more).collect();
        language.format("shared-downloads", &[("count", &self.names.len()), ("names", &names.join(", "))])
    }
}
