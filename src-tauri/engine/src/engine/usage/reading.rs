//! Reads what is new in the clients' records, judges each call, and stores what may be kept of it.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::time::{Duration, Instant};

use chrono::{TimeDelta, Utc};

use super::roster::Roster;
use crate::engine::{Engine, Server, Survey};
use crate::model::{ClientEvent, ClientRecord, ClientUse, State, UseOutcome};
use crate::stages::diagnose::{Asked, Judged, RecordedCall, judge_recorded};
use crate::stages::history::{Harvest, NewUse, StoreError, USES_KEPT, Unclaimed};
use crate::stages::records::naming::Owner;
use crate::stages::records::{self, Position, RecordFile, Source};

/// However slow the machine, one turn reads this much.
const LEAST_BYTES: i64 = 4 << 20;
/// Stored at a time, so that neither memory nor another writer's wait grows with the records.
const BATCH: usize = 500;
/// A record from further ahead was written by a wrong clock, and would outrank all that follows.
const CLOCK_SLACK: TimeDelta = TimeDelta::minutes(5);
/// An id this long is unique. Some models number their calls from zero in every turn.
const UNIQUE_ID: usize = 16;
const LONGEST_NAME: usize = 300;

#[derive(Debug, Clone, Copy, Default)]
pub struct RecordsRequest {
    /// Read transcripts this once, whatever the settings say.
    pub transcripts: bool,
    /// Begin no further file after this long.
    pub time: Option<Duration>,
}

#[derive(Debug, Default)]
pub struct RecordsRead {
    /// The ids of the servers that have a new call.
    pub changed: BTreeSet<String>,
    /// Older files, for which the time did not suffice.
    pub files_left: usize,
}

impl Engine {
    /// Where the clients of these servers keep the records that may be read.
    pub(crate) fn record_sources(&self, survey: &Survey, transcripts_once: bool) -> Vec<Source> {
        let registered = survey.servers.iter().filter(|server| !server.registration.ad_hoc);
        let clients: BTreeSet<_> = registered.map(|server| server.plan.client).collect();
        records::sources(&self.machine, clients.into_iter(), transcripts_once || self.settings().transcripts)
    }

    /// Reads the files that have changed, newest first. The survey must have all the servers of each of its clients.
    /// Blocks.
    pub fn read_records(&self, survey: &Survey, request: RecordsRequest) -> RecordsRead {
        let files = records::files(&self.record_sources(survey, request.transcripts));
        self.read_record_files(survey, &files, request)
    }

    /// The same, for files that are already listed. A fault of the store only ends the reading.
    pub(crate) fn read_record_files(
        &self,
        survey: &Survey,
        files: &[RecordFile],
        request: RecordsRequest,
    ) -> RecordsRead {
        let _stage = tracing::info_span!("records").entered();
        let roster = Roster::new(self, survey);
        let mut reading =
            Reading { engine: self, request, roster, harvest: Harvest::default(), read: RecordsRead::default() };
        if !files.is_empty()
            && let Err(fault) = reading.all(files)
        {
            tracing::warn!(%fault, "the clients' records were not stored");
        }
        reading.read
    }
}

struct Reading<'a> {
    engine: &'a Engine,
    request: RecordsRequest,
    roster: Roster<'a>,
    harvest: Harvest,
    read: RecordsRead,
}

impl Reading<'_> {
    fn all(&mut self, files: &[RecordFile]) -> Result<(), StoreError> {
        self.rewind_for_new_servers()?;
        let transcripts = self.request.transcripts || self.engine.settings().transcripts;
        let mut positions = self.engine.store.record_positions(transcripts)?;
        let (began, mut bytes) = (Instant::now(), 0);
        for file in files {
            let before = positions.remove(file.path.to_string_lossy().as_ref());
            if before.is_some_and(|before| before.stamp == file.stamp) {
                continue;
            }
            if bytes > LEAST_BYTES && self.request.time.is_some_and(|time| began.elapsed() > time) {
                self.read.files_left += 1;
                continue;
            }
            self.file(file, before)?;
            bytes += (file.stamp.size - before.map_or(0, |before| before.stamp.size)).abs();
        }
        self.store()?;
        self.forget_removed(positions)
    }

    fn rewind_for_new_servers(&mut self) -> Result<(), StoreError> {
        let mut claimed = self.engine.store.unclaimed_calls()?;
        claimed.retain(|Unclaimed { client, kind, callee, folder }| {
            let records = records::readable(*client, true).find(|records| records.kind == *kind);
            records
                .is_some_and(|records| self.roster.owner(*client, records, callee, folder.as_deref()) != Owner::Unknown)
        });
        if claimed.is_empty() { Ok(()) } else { self.engine.store.rewind_for(&claimed) }
    }

    fn forget_removed(&self, unlisted: HashMap<String, Position>) -> Result<(), StoreError> {
        let removed: Vec<_> = unlisted.into_keys().filter(|path| !Path::new(path).exists()).collect();
        if removed.is_empty() { Ok(()) } else { self.engine.store.forget_record_files(&removed) }
    }

    fn file(&mut self, file: &RecordFile, before: Option<Position>) -> Result<(), StoreError> {
        let mut stored = Ok(());
        let position = records::read(file, before, &mut |record| {
            if stored.is_ok() {
                self.take(file, record);
                stored = self.store_if_full();
            }
        });
        stored?;
        match position {
            Ok(position) => self.harvest.positions.push((file.clone(), position)),
            Err(fault) => tracing::debug!(%fault, client = %file.client, "a file of records cannot be read"),
        }
        self.store_if_full()
    }

    fn take(&mut self, file: &RecordFile, record: ClientRecord) {
        let ClientRecord { id, at, session, callee, event } = record;
        let (client, kind, now) = (file.client, file.records.kind, Utc::now());
        if at < now - USES_KEPT || at > now + CLOCK_SLACK {
            return;
        }
        match self.roster.owner(client, file.records, &callee, session.folder.as_deref()) {
            Owner::Ambiguous => {}
            Owner::Unknown => {
                let calls = Unclaimed { client, kind, callee, folder: session.folder };
                self.harvest.unclaimed.insert((calls, file.path.to_string_lossy().into_owned()));
            }
            Owner::Entry(place, tool) => {
                let server = &self.roster.servers[place];
                let Judged { outcome, state, finding } =
                    judge(server, &tool, self.roster.parameters(place, &tool), &event);
                let finding = finding.map(|raw| server.redactor.finding(&raw.client(client)));
                let time = if id.len() < UNIQUE_ID { at.to_rfc3339() } else { String::new() };
                self.harvest.uses.push(NewUse {
                    key: self.number(&[client.into(), server.name(), &id, &time]),
                    server: server.id.clone(),
                    kind,
                    session: self.number(&[&session.id]),
                    session_began: session.began,
                    used: ClientUse {
                        at,
                        tool: server.redactor.text(&tool).clipped(LONGEST_NAME),
                        outcome,
                        state,
                        finding,
                    },
                });
            }
        }
    }

    fn number(&self, parts: &[&str]) -> i64 {
        let digest = self.engine.digest(parts.iter().copied());
        u64::from_str_radix(&digest[..16], 16).unwrap_or_default().cast_signed()
    }

    fn store_if_full(&mut self) -> Result<(), StoreError> {
        if self.harvest.len() < BATCH { Ok(()) } else { self.store() }
    }

    fn store(&mut self) -> Result<(), StoreError> {
        let harvest = std::mem::take(&mut self.harvest);
        if harvest.len() > 0 {
            self.read.changed.extend(self.engine.store.add_harvest(&harvest, self.request.transcripts)?);
        }
        Ok(())
    }
}

fn judge(server: &Server, tool: &str, parameters: &[String], event: &ClientEvent) -> Judged {
    match event {
        ClientEvent::Started => Judged { outcome: UseOutcome::Started, state: State::Unproven, finding: None },
        ClientEvent::Called { arguments, answer } => {
            let asked = arguments.as_ref().map_or(Asked::Parameters(parameters), Asked::Arguments);
            judge_recorded(&RecordedCall { plan: &server.plan, server: server.name(), tool, asked, answer })
        }
    }
}
