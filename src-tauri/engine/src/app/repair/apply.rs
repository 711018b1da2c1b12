//! Tries a prepared repair, and writes it only if it helps.

use std::sync::Arc;

use chrono::Utc;

use super::backup::{self, Backup, Record};
use super::prepare::{Prepared, installer_failure, is_in, write_failure};
use super::{Repairer, stand_ins};

use super::step::{Kind, Phrase};
use super::view::{self, Applied};
use super::write::{self, WriteError};
use crate::app::report::WordedFinding;
use crate::engine::{Engine, ProbeOptions, Server, Status, Survey};
use crate::model::{Author, Code, Finding, Layer, RawFinding, State, Trust, Verdict};

pub(super) async fn apply(repairer: &Repairer, prepared: &Prepared) -> Applied {
    let fresh = prepared.installation.as_ref().filter(|installation| !installation.is_present());
    let applied = attempt(repairer, prepared).await.unwrap_or_else(|refusal| *refusal);
    if let Some(installation) = fresh.filter(|_| !applied.done) {
        installation.remove();
    }
    if prepared.steps.iter().any(|step| step.stand_in.is_some()) {
        stand_ins::take_stock(repairer);
    }
    applied
}

async fn attempt(repairer: &Repairer, prepared: &Prepared) -> Result<Applied, Box<Applied>> {
    let Repairer { engine, .. } = repairer;
    let language = engine.language();
    let refusal = |phrase: Phrase| Box::new(Applied::refused(phrase.words(language, &prepared.redactor)));
    let stale = || Box::new(Applied::stale(language));

    // What the user agreed to may rest on other files too: an env file, a project's settings, an approval.
    let before = engine.survey(&repairer.wide_query());
    let is_as_shown = |shown: &Arc<Server>| {
        before.by_id(&shown.id).is_some_and(|now| now.fingerprint == shown.fingerprint && now.hold == shown.hold)
    };
    if write::read(&prepared.file).ok().as_ref() != Some(&prepared.before) || !prepared.server.iter().all(is_as_shown) {
        return Err(stale());
    }
    if let Some(installation) = prepared.installation.as_ref().filter(|installation| !installation.is_present()) {
        let failed = |failure| refusal(installer_failure("applied-not-installed", &failure, &prepared.redactor));
        installation.install().await.map_err(failed)?;
    }
    for stand_in in prepared.steps.iter().filter_map(|step| step.stand_in.as_ref()) {
        stand_in.install().map_err(|cause| refusal(Phrase::new("applied-unwritten").with("cause", cause)))?;
    }

    let after = repairer.imagine(&prepared.file, &prepared.after);
    let candidates = candidates(prepared, &before, &after);
    let may_launch = |candidate: &&Arc<Server>| match &prepared.server {
        Some(shown) => {
            shown.hold.is_none() && before.by_id(&shown.id).is_some_and(|old| rests_on_the_same(old, candidate))
        }
        None => candidate.registration.trust == Trust::Own && !candidate.traits.intrusive_launch && !candidate.dormant,
    };
    let with_saved_check = |candidate: &Arc<Server>| match before.by_id(&candidate.id) {
        Some(old) if old.check.is_some() => Arc::new(candidate.with_check_of(old)),
        _ => candidate.clone(),
    };
    let tried: Vec<_> = candidates.iter().filter(may_launch).map(with_saved_check).collect();
    let reason = prepared.steps[0].reason.as_ref();
    let cold = reason.is_some_and(|finding| finding.code() == Code::ColdStartSlow);
    let outcomes =
        engine.probe(&tried, &ProbeOptions { unrecorded: true, cold, ..Default::default() }, &|_, _| {}).await;
    let statuses: Vec<_> =
        tried.into_iter().zip(outcomes).map(|(server, outcome)| Status::after(server, outcome)).collect();
    if prepared.server.is_some()
        && !statuses.first().and_then(|status| status.verdict.as_ref()).is_some_and(|verdict| helps(prepared, verdict))
    {
        let findings =
            statuses.iter().filter_map(Status::decisive).map(|finding| WordedFinding::new(finding, language));
        return Err(Box::new(Applied { findings: findings.collect(), ..*refusal(Phrase::new("applied-no-help")) }));
    }

    let unwritten =
        |error: WriteError| if matches!(error, WriteError::Changed) { stale() } else { refusal(write_failure(&error)) };
    let _turn = backup::lock(&engine.machine).map_err(|error| unwritten(error.into()))?;
    let backup = Backup::save(
        &engine.machine,
        record(repairer, prepared, &candidates),
        prepared.before.as_deref(),
        &prepared.after,
    );
    let backup = backup.map_err(|error| unwritten(error.into()))?;
    let replace = || write::replace(&prepared.file, prepared.before.as_deref(), &prepared.after);
    if let Err(error) = commit(repairer, &before, &after, Author::Repair, replace) {
        backup.discard();
        return Err(unwritten(error));
    }
    // The user has seen the whole of an entry that the repair adds.
    for added in
        candidates.iter().filter(|server| prepared.steps[0].adds.is_some() && server.registration.trust != Trust::Own)
    {
        approve(engine, added);
    }

    let read_back = engine.survey(&repairer.wide_query());
    engine.record_survey(&read_back);
    let found =
        |candidate: &Arc<Server>| read_back.by_id(&candidate.id).filter(|now| now.fingerprint == candidate.fingerprint);
    let Some(servers) = candidates.iter().map(found).collect::<Option<Vec<_>>>() else {
        return Err(refusal(Phrase::new("applied-overwritten")));
    };
    for Status { server, verdict, .. } in &statuses {
        if let Some(verdict) = verdict {
            engine.record(server, &mut verdict.clone(), verdict.called.is_some());
        }
    }
    Ok(view::applied(engine, prepared, &servers, &statuses))
}

/// The servers that the repair is for, as they would be.
fn candidates(prepared: &Prepared, before: &Survey, after: &Survey) -> Vec<Arc<Server>> {
    let is_meant = |new: &&Arc<Server>| match (&prepared.server, &prepared.steps[0].adds) {
        (Some(server), None) => new.id == server.id,
        (_, added) => {
            let revived =
                before.by_id(&new.id).is_none_or(|old| old.registration.standing != new.registration.standing);
            let is_named = added.as_ref().is_none_or(|name| name == new.name());
            new.plan.client == prepared.client && is_in(new, &prepared.file) && revived && is_named
        }
    };
    after.servers.iter().filter(is_meant).cloned().collect()
}

/// The diff shows the entry. Whatever else the launch draws on must be what was approved.
fn rests_on_the_same(old: &Server, new: &Server) -> bool {
    old.registration.trust == Trust::Own || old.registration.definition.extra == new.registration.definition.extra
}

fn helps(prepared: &Prepared, now: &Verdict) -> bool {
    let step = &prepared.steps[0];
    let was = |layer| prepared.verdict.as_ref().map(|verdict| verdict.layers.get(layer).state).unwrap_or_default();
    let is = |layer| now.layers.get(layer).state;
    // The probe's findings are redacted, so the reason is compared as it would be stored.
    let redactor = prepared.server.as_ref().map_or(&prepared.redactor, |server| &server.redactor);
    let program = |finding: &Finding| finding.cause()?.program().map(str::to_owned);
    let remains = |reason: &RawFinding| {
        let reason = redactor.finding(reason);
        let is_same = |other: &&Finding| other.code == reason.code && program(other) == program(&reason);
        now.findings.iter().filter(is_same).any(|same| same.severity >= reason.severity)
    };
    // The call before may have had a permission for that once.
    let was_tried = |layer| layer != Layer::Call || now.details.awaits_permission.is_none();
    let broke = |layer| {
        was(layer).works() && !is(layer).works() && was_tried(layer)
            || was(layer) == State::Unproven && is(layer) == State::Fail
    };
    // A program that now asks to be signed in has been found and started. A server may also need a second stand-in.
    let is_next_fault = |finding: &Finding| {
        matches!(finding.code, Code::InnerAuthMissing | Code::InnerUntrustedDirectory)
            || step.kind == Kind::StandIn && finding.code == Code::WindowsShim
    };
    let got_further = matches!(step.kind, Kind::AddToPath | Kind::StandIn) && now.findings.iter().any(is_next_fault);
    let still_fails = |layer| is(layer) == State::Fail && !(layer == Layer::Call && got_further);
    is(Layer::Launch).works()
        && !Layer::ALL.into_iter().any(broke)
        && step.reason.as_ref().is_none_or(|reason| !remains(reason) && !reason.layer.is_some_and(still_fails))
}

fn record(repairer: &Repairer, prepared: &Prepared, candidates: &[Arc<Server>]) -> Record {
    let servers = || prepared.server.iter().chain(candidates);
    Record {
        at: Utc::now(),
        kinds: prepared.steps.iter().map(|step| step.kind).collect(),
        client: prepared.client,
        file: prepared.file.clone(),
        format: prepared.format,
        servers: servers().map(|server| server.id.clone()).collect(),
        projects: servers().filter_map(|server| server.registration.identity.project.clone()).collect(),
        named_file: repairer.query.config.clone(),
    }
}

/// Makes a write that turns `before` into `after`, tells the guard whose it is, and carries approvals and saved
/// checks over.
pub(super) fn commit(
    repairer: &Repairer,
    before: &Survey,
    after: &Survey,
    author: Author,
    write: impl FnOnce() -> Result<(), WriteError>,
) -> Result<(), WriteError> {
    let engine = &repairer.engine;
    let pairs = after.servers.iter().filter_map(|new| Some((before.by_id(&new.id)?.as_ref(), new.as_ref())));
    let changed: Vec<_> =
        pairs.filter(|(old, new)| old.fingerprint != new.fingerprint || old.plan.limit != new.plan.limit).collect();
    let (old, new): (Vec<_>, Vec<_>) = changed.iter().copied().unzip();
    engine.record_survey(before);
    engine.announce_write(&new, author);
    write().inspect_err(|_| engine.announce_write(&old, author))?;
    for (old, new) in changed {
        if old.hold.is_none() && old.registration.trust != Trust::Own && rests_on_the_same(old, new) {
            approve(engine, new);
        }
        if let Some(saved) = old.check.as_ref().filter(|_| old.fingerprint != new.fingerprint)
            && let Err(error) = engine.save_check(new, |check| check.clone_from(saved))
        {
            tracing::warn!(%error, "cannot keep the saved check of a repaired server");
        }
    }
    Ok(())
}

/// The repair stands without it: the user only has to approve the server again.
fn approve(engine: &Engine, server: &Server) {
    if let Err(error) = engine.approve(server) {
        tracing::warn!(%error, "cannot keep the approval of a repaired server");
    }
}
