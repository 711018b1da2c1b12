//! Takes in what has changed in the clients' files and in the store.

use std::sync::Arc;
use std::time::Duration;

use chrono::Utc;
use tokio::time::Instant;

use super::Driver;
use crate::app::monitor::schedule::Listed;
use crate::app::monitor::{Event, Role};
use crate::app::survey;
use crate::engine::{Hold, Server, blocking};

/// A save is often several writes.
pub(super) const SETTLE: Duration = Duration::from_millis(150);
/// A huge file that is rewritten all the time is read no more often than this allows.
const LONGEST_SETTLE: Duration = Duration::from_millis(1200);
const HOUSEKEEPING_EVERY: Duration = Duration::from_secs(3600);

impl Driver {
    pub(super) fn survey_soon(&mut self) {
        self.survey_at = self.survey_at.min(Instant::now() + self.settle);
    }

    pub(super) fn files_changed_unseen(&mut self) -> bool {
        let now = Instant::now();
        let time_to_look = now >= self.look_at + self.watcher.look_every();
        if time_to_look {
            self.look_at = now;
        }
        time_to_look && self.watcher.missed_a_change()
    }

    pub(super) async fn survey(&mut self) {
        let (engine, query, began) = (self.engine().clone(), self.options.query.clone(), Instant::now());
        let survey = blocking(move || {
            engine.reload_recipes();
            engine.tidy();
            Arc::new(survey::read_and_record(&engine, &query))
        })
        .await;
        self.settle = (began.elapsed() * 3).clamp(SETTLE, LONGEST_SETTLE);
        self.survey_at = Instant::now() + HOUSEKEEPING_EVERY;
        let own_recipes = crate::stages::recipes::users_file(&self.engine().machine);
        if self.watcher.follow(&[&survey.looked[..], &[own_recipes]].concat()) {
            self.survey_soon();
        }

        let (now, first) = (Utc::now(), self.monitor.surveyed().is_none());
        self.settings = self.engine().settings();
        self.schedule.set_interval(self.interval(), now);
        let fresh_start = first && self.options.probe_at_start && self.role == Some(Role::Leading);
        // What a client rejects may be half a file, and tells nothing about the entry.
        let readable = survey.servers.iter().filter(|server| server.hold != Some(Hold::Rejected));
        let listed = readable.map(|server| self.listed(server, fresh_start)).collect();
        for id in self.schedule.update(listed, now) {
            self.cancel(&id);
        }
        if self.role == Some(Role::Leading) {
            self.lease.announce(
                survey.servers.iter().filter(|server| server.is_scheduled()).map(|server| server.id.clone()).collect(),
            );
        }
        self.seen.retain(|id, _| survey.by_id(id).is_some());
        self.monitor.publish(survey);
        self.monitor.tell(Event::Changed);
    }

    fn listed(&mut self, server: &Server, fresh_start: bool) -> Listed {
        let engine = self.engine().clone();
        let last_probed = engine.last_verdict(server).map(|verdict| verdict.at);
        if let (Some(at), true) = (last_probed, self.role != Some(Role::Following)) {
            self.seen.entry(server.id.clone()).or_insert(at);
        }
        let judged_by = format!("{} {:?} {:?}", server.registration.entry, server.plan.limit, server.check);
        Listed {
            id: server.id.clone(),
            edition: engine.digest([server.fingerprint.as_str(), &judged_by]),
            phase: u32::from_str_radix(&engine.digest(server.target())[..8], 16).unwrap_or_default(),
            scheduled: server.is_scheduled(),
            last_probed: last_probed.filter(|_| !fresh_start),
        }
    }

    /// Another process may have probed, approved or changed a setting.
    pub(super) fn take_in_foreign_changes(&mut self) {
        let version = self.engine().store_version();
        if std::mem::replace(&mut self.store_version, version) == version {
            return;
        }
        if self.engine().settings() != self.settings {
            self.survey_at = Instant::now();
        }
        for server in &self.monitor.survey().servers {
            self.notice_new_choices(server);
            let at = self.engine().status(server).verdict.map(|verdict| verdict.at);
            if at.is_some() && self.seen.get(&server.id) != at.as_ref() {
                let status = self.engine().detailed_status(server);
                self.learn(&status);
                if self.role == Some(Role::Following) {
                    self.monitor.tell(Event::Probed(Box::new(status)));
                }
            }
        }
        self.monitor.tell(Event::Changed);
    }

    pub(super) fn notice_new_choices(&mut self, server: &Server) {
        let Some(now) = self.engine().current_record(&server.id) else { return };
        let before = &server.record;
        if (&now.approval, &now.preferences, now.schedule.collided, &now.schedule.waited_for_browser)
            != (&before.approval, &before.preferences, before.schedule.collided, &before.schedule.waited_for_browser)
        {
            self.survey_at = Instant::now();
        }
    }
}
