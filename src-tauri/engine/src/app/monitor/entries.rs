//! Follows the entries from one survey to the next, and voids the results that they leave behind.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::sync::Arc;

use chrono::{DateTime, TimeDelta, Utc};

use crate::engine::{Engine, Hold, Server, Survey, SurveyedFile};
use crate::model::Severity;

/// A file may be missing, empty or cut short for this long while it is being saved.
const LONGEST_SAVE: TimeDelta = TimeDelta::seconds(10);

#[derive(Default)]
pub(super) struct Entries {
    last: Option<(Arc<Survey>, DateTime<Utc>)>,
    /// Since when each entry has been out of sight, in a file that cannot be read.
    hidden: HashMap<String, DateTime<Utc>>,
}

impl Entries {
    /// Gives the survey with the servers of each broken file still in it. Blocks.
    pub fn follow(&mut self, engine: &Engine, mut survey: Survey, now: DateTime<Utc>) -> Arc<Survey> {
        for server in survey.servers.iter().filter(|server| is_readable(server)) {
            engine.void_other_launch(server);
        }
        if let Some((last, last_at)) = self.last.take() {
            self.hidden.retain(|_, since| now - *since < LONGEST_SAVE);
            self.notice_arrivals(engine, &last, last_at, &survey);
            self.notice_departures(engine, &last, &survey, now);
            keep_servers_of_broken_files(engine, &last, &mut survey);
        }
        let survey = Arc::new(survey);
        self.last = Some((survey.clone(), now));
        survey
    }

    /// Anything may have happened to a server while its entry was away.
    fn notice_arrivals(&mut self, engine: &Engine, last: &Survey, last_at: DateTime<Utc>, survey: &Survey) {
        let known = readable_ids(last);
        for id in readable_ids(survey).difference(&known) {
            if self.hidden.remove(*id).is_none() {
                engine.void_results_before(id, last_at);
            }
        }
    }

    fn notice_departures(&mut self, engine: &Engine, last: &Survey, survey: &Survey, now: DateTime<Utc>) {
        let present = readable_ids(survey);
        let has_left = |server: &&Arc<Server>| is_readable(server) && !present.contains(server.id.as_str());
        for server in last.servers.iter().filter(has_left) {
            if file_of(server, survey).is_some_and(is_whole) {
                engine.void_results_before(&server.id, now);
                // Its outage has ended with it.
                engine.update_schedule(&server.id, |schedule| schedule.set_told(None));
            } else {
                self.hidden.insert(server.id.clone(), now);
            }
        }
    }
}

/// What a client rejects may be half a file, and tells nothing about the entry.
pub(super) fn is_readable(server: &Server) -> bool {
    server.hold != Some(Hold::Rejected)
}

fn readable_ids(survey: &Survey) -> HashSet<&str> {
    survey.servers.iter().filter(|server| is_readable(server)).map(|server| server.id.as_str()).collect()
}

pub(super) fn file_of<'a>(server: &Server, survey: &'a Survey) -> Option<&'a SurveyedFile> {
    survey.files.iter().find(|file| file.holds(server))
}

fn is_whole(file: &SurveyedFile) -> bool {
    !file.is_unreadable() && fs::metadata(&file.path).is_ok_and(|content| content.len() > 0)
}

/// The client has lost them too, so they are broken and not gone.
fn keep_servers_of_broken_files(engine: &Engine, last: &Survey, survey: &mut Survey) {
    let present: HashSet<&str> = survey.servers.iter().map(|server| server.id.as_str()).collect();
    let was_in_use = |server: &Server| !matches!(server.hold, Some(Hold::Disabled | Hold::Shadowed));
    let mut kept = Vec::new();
    for server in last.servers.iter().filter(|server| was_in_use(server) && !present.contains(server.id.as_str())) {
        let Some(file) = file_of(server, survey).filter(|file| file.is_unreadable()) else { continue };
        let mut lost = Server::clone(server);
        lost.hold = Some(Hold::Rejected);
        lost.findings = file.findings.iter().filter(|finding| finding.severity == Severity::Error).cloned().collect();
        lost.record = engine.current_record(&server.id).unwrap_or_default();
        kept.push(Arc::new(lost));
    }
    survey.servers.append(&mut kept);
}
