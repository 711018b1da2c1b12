//! Takes a repair back, and notices when somebody else has.

use std::fs;

use super::apply::commit;
use super::backup::{self, Backup, Record};
use super::merge::{Conflict, take_back};
use super::prepare::write_failure;
use super::step::Phrase;
use super::view::{self, Applied};
use super::write::{self, WriteError};
use super::{Repairer, remedies};
use crate::engine::SurveyedFile;
use crate::guard::Author;
use crate::machine::Machine;
use crate::model::{Code, Query, RawFinding};
use crate::redact::Redactor;

pub(super) fn latest(machine: &Machine, server_id: Option<&str>) -> Option<Backup> {
    Backup::all(machine).find(|backup| server_id.is_none_or(|id| backup.record.servers.iter().any(|each| each == id)))
}

pub(super) fn undo(repairer: &Repairer, server_id: Option<&str>) -> Applied {
    let engine = &repairer.engine;
    let language = engine.language();
    let words = |phrase: Phrase| phrase.words(language, &Redactor::default());
    let _turn = match backup::lock(&engine.machine) {
        Ok(turn) => turn,
        Err(error) => return Applied::refused(words(write_failure(&error.into()))),
    };
    let Some(backup) = latest(&engine.machine, server_id) else {
        return Applied::refused(language.text("undo-nothing"));
    };
    let Record { client, projects, named_file, .. } = backup.record.clone();
    let query = Query { client: Some(client), projects, config: named_file, ..Query::default() };
    let repairer = &Repairer::new(engine.clone(), query);
    if let Err(refusal) = restore(repairer, &backup) {
        return Applied::refused(words(
            refusal.with("file", backup.record.file.display()).with("backup", backup.before_path().display()),
        ));
    }
    let record = backup.record.clone();
    backup.discard();
    let survey = engine.survey(&repairer.wide_query());
    let servers: Vec<_> = survey.servers.iter().filter(|server| record.servers.contains(&server.id)).collect();
    let message = Phrase::new("undo-done")
        .with("repair", view::names(&record.kinds, language))
        .with("file", engine.machine.abbreviate(&record.file));
    Applied::written(words(message), &servers, record.client, language)
}

fn restore(repairer: &Repairer, backup: &Backup) -> Result<(), Phrase> {
    let Record { file, format, .. } = &backup.record;
    let unreadable = |error: std::io::Error| write_failure(&error.into());
    let (original, repaired) =
        (write::read(&backup.before_path()).map_err(unreadable)?, backup.after().map_err(unreadable)?);
    let Some(current) = write::read(file).map_err(unreadable)? else {
        return original.map_or(Ok(()), |_| Err(Phrase::new("undo-gone")));
    };
    let restored =
        take_back(original.as_deref().unwrap_or(b"{}\n"), &repaired, &current, *format).map_err(|conflict| {
            match conflict {
                Conflict::Edited(at) => Phrase::new("undo-edited").with("key", at.join(".")),
                Conflict::Unreadable => Phrase::new("undo-unreadable"),
            }
        })?;
    let before = repairer.engine.survey(&repairer.wide_query());
    let write = || match original {
        None if current == repaired && !file.is_symlink() => Ok(fs::remove_file(file)?),
        _ if restored == current => Ok(()),
        _ => write::replace(file, Some(&current), &restored),
    };
    commit(repairer, &before, &repairer.imagine(file, &restored), Author::Undo, write).map_err(|error| match error {
        WriteError::Changed => Phrase::new("undo-raced"),
        other => write_failure(&other),
    })
}

/// Adds `reverted` to a file that again has a fault that was repaired in it. Backups are read only for such a file.
pub(crate) fn notice_returned_faults(machine: &Machine, file: &mut SurveyedFile) {
    let faults: Vec<_> = file.findings.iter().filter_map(remedies::file::kind_for).collect();
    if faults.is_empty() {
        return;
    }
    let mended_it = |backup: &Backup| {
        backup.record.file == file.path
            && backup.record.kinds.iter().any(|kind| faults.contains(kind) && kind.mends_whole_file())
    };
    let finding = match Backup::all(machine).filter(mended_it).count() {
        0 => return,
        1 => RawFinding::warning(Code::Reverted).variant("file"),
        count => RawFinding::warning(Code::Reverted).variant("file-repeatedly").param("count", count),
    };
    file.findings.push(Redactor::default().finding(&finding));
}
