//! Takes a repair back, and notices when somebody else has.

use std::fs;

use super::apply::commit;
use super::backup::{self, Backup, Record};
use super::merge::{Conflict, take_back};
use super::prepare::write_failure;
use super::step::Phrase;
use super::view::{self, Applied, DiffLine, Proposal};
use super::write::{self, WriteError};
use super::{Kind, Repairer, diff, remedies, stand_ins};
use crate::engine::{Engine, SurveyedFile};
use crate::model::cause::{Count, Reverted};
use crate::model::machine::Machine;
use crate::model::redact::{Redactor, printable};
use crate::model::{Author, Query, RawFinding};
use crate::stages::config;

/// What taking one repair back does to its file as that is now. `None` stands for no file.
struct Reversal {
    current: Option<Vec<u8>>,
    restored: Option<Vec<u8>>,
}

pub(super) fn latest(machine: &Machine, server_id: Option<&str>) -> Option<Backup> {
    Backup::all(machine).find(|backup| server_id.is_none_or(|id| backup.record.servers.iter().any(|each| each == id)))
}

pub(super) fn propose(engine: &Engine, server_id: Option<&str>) -> Option<Proposal> {
    let backup = latest(&engine.machine, server_id)?;
    let record = &backup.record;
    let reversal = Reversal::of(&backup);
    Some(Proposal {
        id: reversal.as_ref().map(|reversal| reversal.id(engine, record)).unwrap_or_default(),
        kind: *record.kinds.first()?,
        server: server_id.or(record.servers.first().map(String::as_str)).map(str::to_owned),
        title: words(engine, &backup, Phrase::new("undo-title")),
        reason: None,
        file: printable(&engine.machine.abbreviate(&record.file)),
        diff: reversal.as_ref().map(|reversal| reversal.diff(engine, record)).unwrap_or_default(),
        cautions: Vec::new(),
        obstacle: reversal.err().map(|refusal| words(engine, &backup, refusal)),
        snippet: None,
    })
}

pub(super) fn undo(repairer: &Repairer, server_id: Option<&str>, proposal_id: &str) -> Applied {
    let engine = &repairer.engine;
    let language = engine.language();
    let _turn = match backup::lock(&engine.machine) {
        Ok(turn) => turn,
        Err(error) => return Applied::refused(write_failure(&error.into()).words(language, &Redactor::default())),
    };
    let Some(backup) = latest(&engine.machine, server_id) else {
        return Applied::nothing_to_undo(language);
    };
    let record = backup.record.clone();
    let (projects, config) = (record.projects.clone(), record.named_file.clone());
    let query = Query { client: Some(record.client), projects, config, ..Query::default() };
    let repairer = &Repairer::new(engine.clone(), query);
    let written = match Reversal::of(&backup) {
        Ok(reversal) if reversal.id(engine, &record) != proposal_id => return Applied::stale(language),
        reversal => reversal.and_then(|reversal| reversal.write(repairer, &record)),
    };
    if let Err(refusal) = written {
        return Applied::refused(words(engine, &backup, refusal));
    }
    let message = words(engine, &backup, Phrase::new("undo-done"));
    backup.discard();
    if record.kinds.contains(&Kind::StandIn) {
        stand_ins::take_stock(repairer);
    }
    let survey = engine.survey(&repairer.wide_query());
    let servers: Vec<_> = survey.servers.iter().filter(|server| record.servers.contains(&server.id)).collect();
    Applied::written(message, &servers, record.client, language)
}

fn words(engine: &Engine, backup: &Backup, phrase: Phrase) -> String {
    let language = engine.language();
    phrase
        .with("repair", view::names(&backup.record.kinds, language))
        .with("file", engine.machine.abbreviate(&backup.record.file))
        .with("backup", backup.before_path().display())
        .words(language, &Redactor::default())
}

impl Reversal {
    fn of(backup: &Backup) -> Result<Self, Phrase> {
        let Record { file, format, .. } = &backup.record;
        let unreadable = |error: std::io::Error| write_failure(&error.into());
        let (original, repaired) =
            (write::read(&backup.before_path()).map_err(unreadable)?, backup.after().map_err(unreadable)?);
        let current = write::read(file).map_err(unreadable)?;
        let restored = match (&current, &original) {
            (None, None) => None,
            (None, Some(_)) => return Err(Phrase::new("undo-gone")),
            (Some(current), None) if *current == repaired && !file.is_symlink() => None,
            (Some(current), _) => {
                let merged = take_back(original.as_deref().unwrap_or(b"{}\n"), &repaired, current, *format);
                Some(merged.map_err(|conflict| match conflict {
                    Conflict::Edited(at) => Phrase::new("undo-edited").with("key", at.join(".")),
                    Conflict::Unreadable => Phrase::new("undo-unreadable"),
                })?)
            }
        };
        Ok(Self { current, restored })
    }

    fn contents(&self) -> [&[u8]; 2] {
        [&self.current, &self.restored].map(|content| content.as_deref().unwrap_or_default())
    }

    fn id(&self, engine: &Engine, record: &Record) -> String {
        let [current, restored] = self.contents().map(String::from_utf8_lossy);
        engine.digest([&record.file.to_string_lossy(), &*current, &*restored])
    }

    fn diff(&self, engine: &Engine, record: &Record) -> Vec<DiffLine> {
        let mut redactor = Redactor::default();
        redactor.learn_environment(&engine.machine.env);
        for content in self.contents() {
            diff::learn_secrets(&config::parse(content, record.format, |_| true).value, &mut redactor);
        }
        let [current, restored] = self.contents();
        diff::lines(current, restored, &redactor, engine.language())
    }

    fn write(&self, repairer: &Repairer, Record { file, .. }: &Record) -> Result<(), Phrase> {
        if self.restored == self.current {
            return Ok(());
        }
        let before = repairer.engine.survey(&repairer.wide_query());
        let after = repairer.imagine(file, self.restored.as_deref().unwrap_or(b"{}\n"));
        let write = || match &self.restored {
            Some(restored) => write::replace(file, self.current.as_deref(), restored),
            None => Ok(fs::remove_file(file)?),
        };
        commit(repairer, &before, &after, Author::Undo, write).map_err(|error| match error {
            WriteError::Changed => Phrase::new("undo-raced"),
            other => write_failure(&other),
        })
    }
}

/// Adds `reverted` to a file that again has a fault that was repaired in it. Backups are read only for such a file.
pub(crate) fn notice_returned_faults(machine: &Machine, file: &mut SurveyedFile) {
    let faults: Vec<_> =
        file.raw_findings.iter().filter_map(|finding| remedies::file::kind_for(&finding.cause)).collect();
    if faults.is_empty() {
        return;
    }
    let mended_it = |backup: &Backup| {
        backup.record.file == file.path
            && backup.record.kinds.iter().any(|kind| faults.contains(kind) && kind.mends_whole_file())
    };
    let finding = match Backup::all(machine).filter(mended_it).count() {
        0 => return,
        1 => RawFinding::warning(Reverted::File),
        count => RawFinding::warning(Reverted::FileRepeatedly { count: Count(count) }),
    };
    file.findings.push(Redactor::default().finding(&finding));
}
