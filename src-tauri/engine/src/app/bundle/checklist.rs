//! The questions to settle before a server is called healthy, each ticked or explained.

use chrono::DateTime;
use serde::Serialize;
use ts_rs::TS;

use super::section::time;
use crate::app::report::{caption, summary};
use crate::engine::{Engine, Hold, Status};
use crate::model::cause::StaleSetting;
use crate::model::i18n::Language;
use crate::model::{Author, Cause, Code, Depth, Layer, Severity, State};
use crate::stages::command::package::PackageLaunch;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Mark {
    Ticked,
    /// Not known either way.
    Open,
    Failed,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ChecklistItem {
    pub mark: Mark,
    pub title: String,
    pub detail: String,
}

type Answer = (Mark, String);

pub(crate) fn checklist(engine: &Engine, status: &Status) -> Vec<ChecklistItem> {
    let judge = Judge { engine, status, language: engine.language() };
    let items = [
        ("checklist-probe", judge.probe()),
        ("checklist-timed", judge.timed()),
        ("checklist-call", judge.call()),
        ("checklist-upstream", judge.upstream()),
        ("checklist-download", judge.download()),
        ("checklist-inner", judge.inner_settings()),
        ("checklist-guard", judge.guard()),
        ("checklist-read-back", judge.read_back()),
    ];
    items
        .into_iter()
        .map(|(id, (mark, detail))| ChecklistItem { mark, title: judge.language.text(id), detail })
        .collect()
}

struct Judge<'a> {
    engine: &'a Engine,
    status: &'a Status,
    language: Language,
}

fn mark_of(state: State) -> Mark {
    match state {
        State::Pass | State::Warn => Mark::Ticked,
        State::Fail => Mark::Failed,
        State::Unproven | State::Skipped => Mark::Open,
    }
}

impl Judge<'_> {
    fn say(&self, mark: Mark, id: &str) -> Answer {
        (mark, self.language.text(id))
    }

    fn dated(&self, mark: Mark, id: &str, at: DateTime<chrono::Utc>) -> Answer {
        (mark, self.language.format(id, &[("time", &time(at))]))
    }

    /// The first finding with one of these codes that is more than a note.
    fn fault(&self, codes: &[Code]) -> Option<Answer> {
        let finding = self
            .status
            .findings
            .iter()
            .find(|finding| finding.severity > Severity::Note && codes.contains(&finding.code))?;
        Some((Mark::Failed, self.language.wording(finding).message))
    }

    fn call_works(&self) -> bool {
        self.status.layers().call.state.works()
    }

    fn has_reached(&self, depth: Depth) -> bool {
        self.status.layers().call.depth >= Some(depth)
    }

    fn probe(&self) -> Answer {
        match &self.status.verdict {
            Some(verdict) if !self.status.has(Code::StaleResult) => {
                self.dated(Mark::Ticked, "checklist-probe.at", verdict.at)
            }
            _ => (Mark::Open, summary(self.status, self.language)),
        }
    }

    fn timed(&self) -> Answer {
        let layers = self.status.layers();
        if !layers.launch.state.works() {
            return (mark_of(layers.launch.state), caption(self.status, Layer::Launch, self.language));
        }
        (
            mark_of(layers.tools.state),
            [Layer::Launch, Layer::Tools].map(|layer| caption(self.status, layer, self.language)).join(" · "),
        )
    }

    fn call(&self) -> Answer {
        (mark_of(self.status.layers().call.state), caption(self.status, Layer::Call, self.language))
    }

    fn upstream(&self) -> Answer {
        match self.status.upstream_refusal() {
            _ if !self.call_works() => self.say(Mark::Open, "checklist-needs-a-call"),
            Some(refusal) => (Mark::Ticked, self.language.wording(refusal).message),
            None if self.has_reached(Depth::Upstream) => self.say(Mark::Ticked, "checklist-upstream.none"),
            None => self.say(Mark::Open, "checklist-upstream.unreached"),
        }
    }

    fn download(&self) -> Answer {
        let server = &self.status.server;
        let fetches = server.plan.process().and_then(PackageLaunch::of).is_some_and(|launch| launch.downloads());
        if !fetches && !self.status.has(Code::DownloadsOnStart) {
            return self.say(Mark::Ticked, "checklist-download.none");
        }
        let measured = self.engine.last_cold_start_ms(server);
        let took = |mark, id, ms| (mark, self.language.format(id, &[("took", &self.language.duration(ms))]));
        self.fault(&[Code::ColdStartSlow]).unwrap_or_else(|| match measured {
            Some(ms) if server.plan.limit.ms.is_some_and(|limit| ms > limit) => {
                took(Mark::Failed, "checklist-download.slow", ms)
            }
            Some(ms) => took(Mark::Ticked, "checklist-download.measured", ms),
            None => self.say(Mark::Open, "checklist-download.unmeasured"),
        })
    }

    fn inner_settings(&self) -> Answer {
        let mut findings = self.status.findings.iter();
        let stale =
            findings.find(|finding| matches!(finding.cause(), Some(Cause::StaleSetting(StaleSetting::Inner { .. }))));
        let stale = stale.map(|finding| (Mark::Failed, self.language.wording(finding).message));
        stale.or_else(|| self.fault(&[Code::InnerUntrustedDirectory, Code::InnerAuthMissing])).unwrap_or_else(|| {
            match self.call_works() {
                true if self.has_reached(Depth::Inner) => self.say(Mark::Ticked, "checklist-inner.current"),
                true => self.say(Mark::Open, "checklist-inner.unreached"),
                false => self.say(Mark::Open, "checklist-needs-a-call"),
            }
        })
    }

    fn guard(&self) -> Answer {
        let revisions = self.engine.revisions(&self.status.server.id);
        self.fault(&[Code::Reverted, Code::SecretBlanked, Code::EmptySecret]).unwrap_or_else(|| {
            match revisions.first() {
                Some(first) => self.dated(Mark::Ticked, "checklist-guard.watched", first.at),
                None => self.say(Mark::Open, "checklist-unreadable"),
            }
        })
    }

    fn read_back(&self) -> Answer {
        let revisions = self.engine.revisions(&self.status.server.id);
        match &revisions[..] {
            _ if self.status.server.hold == Some(Hold::Rejected) => self.say(Mark::Open, "checklist-unreadable"),
            [] => self.say(Mark::Open, "checklist-unreadable"),
            [_] => self.say(Mark::Ticked, "checklist-read-back.unchanged"),
            [.., last] if last.author == Author::Other && self.status.verdict.is_none() => {
                self.dated(Mark::Open, "checklist-read-back.unprobed", last.at)
            }
            [.., last] => self.dated(Mark::Ticked, "checklist-read-back.done", last.at),
        }
    }
}
