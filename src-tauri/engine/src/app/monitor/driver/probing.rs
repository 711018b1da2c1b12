//! Starts the probes that are due, and passes their results to the schedule and the incidents.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use chrono::{TimeDelta, Utc};

use super::Driver;
use crate::app::monitor::incidents::Report;
use crate::app::monitor::schedule::Reason;
use crate::app::monitor::{Event, Role};
use crate::app::report::summary;
use crate::engine::{CallPolicy, Outcome, ProbeOptions, Server, Status, Trigger};
use crate::model::Code;
use crate::model::redact::printable;

/// How long a follower leaves the leader to announce a new server.
const LEADERS_HEAD_START: TimeDelta = TimeDelta::seconds(3);
/// When more servers than this change at once, they queue like any others.
const MOST_URGENT: usize = 2;

impl Driver {
    pub(super) fn start_due_probes(&mut self) {
        let covered = match self.role {
            Some(Role::Leading) if !self.settings.paused => None,
            Some(Role::Following) if !self.settings.paused => Some(std::cell::LazyCell::new(|| self.lease.covered())),
            _ => return,
        };
        let mine = |id: &str, overdue| {
            covered.as_ref().is_none_or(|covered| overdue > LEADERS_HEAD_START && !HashSet::contains(covered, id))
        };
        let due: HashMap<String, Reason> = self.schedule.take_due(Utc::now(), mine).into_iter().collect();
        if due.is_empty() {
            return;
        }
        let survey = self.monitor.survey();
        let mut batches: Vec<Vec<Arc<Server>>> = Vec::new();
        for server in survey.servers.iter().filter(|server| due.contains_key(&server.id)) {
            match batches.iter_mut().find(|batch| batch[0].target().eq(server.target())) {
                Some(batch) => batch.push(server.clone()),
                None => batches.push(vec![server.clone()]),
            }
        }
        let few = batches.len() <= MOST_URGENT;
        for batch in batches {
            let any = |reason| batch.iter().any(|server| due[&server.id] == reason);
            let options = ProbeOptions {
                trigger: if few && any(Reason::Edited) { Trigger::Edit } else { Trigger::Schedule },
                call: if any(Reason::Confirming) { CallPolicy::Confirming } else { CallPolicy::WhenDue },
                wait: self.options.wait,
                ..ProbeOptions::default()
            };
            let (monitor, ids) = (self.monitor.clone(), batch.iter().map(|server| server.id.clone()).collect());
            self.running.push((ids, self.tasks.spawn(async move { drop(monitor.run(&batch, &options).await) })));
        }
    }

    pub(super) fn finished(&mut self, server: Arc<Server>, outcome: Outcome) {
        let status = Status::after(server.clone(), outcome);
        let still_current =
            self.monitor.survey().by_id(&server.id).is_none_or(|now| now.fingerprint == server.fingerprint);
        if still_current {
            self.learn(&status);
            self.notice_new_choices(&server);
        }
        self.monitor.tell(Event::Probed(Box::new(status)));
    }

    pub(super) fn learn(&mut self, status: &Status) {
        let (server, now) = (&status.server, Utc::now());
        let Some(verdict) = &status.verdict else { return self.schedule.probed(&server.id, 0, now) };
        let schedule = self.engine().current_record(&server.id).unwrap_or_default().schedule;
        self.seen.insert(server.id.clone(), verdict.at);
        self.schedule.probed(&server.id, schedule.failures, now);
        if server.is_scheduled() && !self.options.silent {
            let [launch, tools, call] = verdict.layers.states().map(|state| state.works());
            let report = Report {
                id: server.id.clone(),
                name: printable(server.name()),
                summary: summary(status, self.engine().language()),
                failures: schedule.failures,
                works: launch && tools && (call || status.has(Code::NoSafeCall)),
                notified: schedule.notified,
            };
            self.incidents.observe(report, now);
        }
    }

    pub(super) fn tell_incidents(&mut self) {
        let now = Utc::now();
        let muted = !self.settings.notifications || self.settings.snoozed_until.is_some_and(|until| now < until);
        let language = self.settings.language_on(&self.engine().machine);
        let telling = self.incidents.take(now, self.interval(), muted, language);
        for (ids, notified) in [(&telling.opened, true), (&telling.closed, false)] {
            for id in ids {
                self.engine().set_notified(id, notified);
            }
        }
        telling.notices.into_iter().for_each(|notice| self.monitor.tell(Event::Notice(notice)));
    }

    pub(super) fn cancel(&mut self, id: &str) {
        for (ids, task) in self.running.extract_if(.., |(ids, _)| ids.iter().any(|each| each == id)) {
            task.abort();
            ids.iter().for_each(|id| self.schedule.cancelled(id));
        }
    }
}
