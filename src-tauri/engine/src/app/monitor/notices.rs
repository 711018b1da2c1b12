//! When the news is told, and in what words. Pure: the time is passed in.

use std::collections::{BTreeSet, HashMap};

use chrono::{DateTime, TimeDelta, Utc};
use strum::VariantArray;

use super::news::{Kind, News, Subject};
use crate::model::i18n::Language;

/// Servers that fail together are confirmed within moments of each other.
const GATHER: TimeDelta = TimeDelta::seconds(10);
const MUST_LAST: TimeDelta = TimeDelta::seconds(20);
/// Staggered probes find one outage's victims one by one, so after a notice the next of its kind wait.
const QUIET: TimeDelta = TimeDelta::minutes(10);
const MOST_NAMED: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    pub title: String,
    pub body: String,
    /// The id, when it is about one server.
    pub server: Option<String>,
}

#[derive(Default)]
pub(super) struct Notices {
    /// With the time at which each was first seen.
    waiting: Vec<(News, DateTime<Utc>)>,
    last_told: HashMap<Kind, DateTime<Utc>>,
}

impl Notices {
    /// Takes the news as it is now. What is no longer true is never told.
    pub fn update(&mut self, news: Vec<News>, now: DateTime<Utc>) {
        let first_seen: HashMap<(Subject, Kind), DateTime<Utc>> =
            self.waiting.drain(..).map(|(news, since)| ((news.subject, news.kind), since)).collect();
        for news in news {
            let since = first_seen.get(&(news.subject.clone(), news.kind)).copied().unwrap_or(now);
            self.waiting.push((news, since));
        }
    }

    /// The news to tell now, a list for each notice. A short probe `interval` shortens the waits.
    pub fn take_due(&mut self, now: DateTime<Utc>, interval: TimeDelta) -> Vec<Vec<News>> {
        let has_passed = |wait: TimeDelta, since: DateTime<Utc>| (now - since).abs() >= wait.min(interval);
        let wait_for = |news: &News| if news.must_last { MUST_LAST } else { TimeDelta::zero() };
        let mut due = Vec::new();
        for &kind in Kind::VARIANTS {
            let has_gathered =
                |(news, since): &(News, _)| news.kind == kind && has_passed(wait_for(news) + GATHER, *since);
            let is_quiet = self.last_told.get(&kind).is_some_and(|told| !has_passed(QUIET, *told));
            if !is_quiet && self.waiting.iter().any(has_gathered) {
                let ripe = self
                    .waiting
                    .extract_if(.., |(news, since)| news.kind == kind && has_passed(wait_for(news), *since));
                due.push(ripe.map(|(news, _)| news).collect());
                self.last_told.insert(kind, now);
            }
        }
        due
    }

    /// With notifications off, an outage still ends, so that the next one is told once they are on again.
    pub fn take_good(&mut self) -> Vec<News> {
        self.waiting.extract_if(.., |(news, _)| news.kind.is_good()).map(|(news, _)| news).collect()
    }
}

impl Notice {
    /// One server is one name, in however many clients. `news` is of one kind, and not empty.
    pub(super) fn of(news: &[News], language: Language) -> Self {
        let first = &news[0];
        let names: BTreeSet<&str> = news.iter().map(|news| news.name.as_str()).collect();
        let title =
            language.format(&format!("notice-{}", first.kind), &[("count", &names.len()), ("name", &first.name)]);
        if names.len() > 1 {
            let more = (names.len() > MOST_NAMED).then_some("…");
            let named: Vec<&str> = names.into_iter().take(MOST_NAMED).chain(more).collect();
            return Self { title, body: named.join(", "), server: None };
        }
        let causes: BTreeSet<String> = news.iter().map(|news| news.summary.replace('`', "")).collect();
        let server = match &first.subject {
            Subject::Server(id) => Some(id.clone()),
            Subject::File(_) => None,
        };
        Self { title, body: causes.into_iter().take(MOST_NAMED).collect::<Vec<_>>().join("\n"), server }
    }
}
