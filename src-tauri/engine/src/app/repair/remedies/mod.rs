//! Which mend answers which finding. Nothing here acts on an entry's shape alone, and nothing here writes.

mod command;
pub(super) mod direct;
mod entry;
pub(super) mod file;
mod paths;
mod settings;
mod stand_in;

use self::entry::Entry;
pub(super) use self::entry::aim;
use super::Choice;
use super::step::Step;
use crate::engine::{Hold, Server, Status};
use crate::model::machine::Machine;

use crate::model::cause::{CommandNotFound, InnerProgramMissing, InnerProgramSuspect, UnexpandedPath};
use crate::model::{Cause, Code, Layer, RawFinding, Severity, State, Unstartable};

/// The best first. `findings` are those of the status, before redaction.
pub(super) fn for_server(machine: &Machine, status: &Status, findings: &[RawFinding], choice: Choice) -> Vec<Step> {
    let Some(entry) = Entry::of(&status.server, machine) else { return Vec::new() };
    if matches!(status.server.hold, Some(Hold::Disabled | Hold::Shadowed)) {
        return Vec::new();
    }
    let mut steps: Vec<Step> = Vec::new();
    let is_wanted = |finding: &&RawFinding| choice == Choice::ByName || does_harm(finding, status);
    for finding in findings.iter().filter(is_wanted).filter(|finding| !is_beside_the_fault(finding, status)) {
        let answers = match finding.code() {
            Code::ConnectTimeout | Code::SlowHandshake | Code::ColdStartSlow => {
                vec![
                    direct::launch(&entry),
                    status.verdict.as_ref().and_then(|verdict| settings::raise_limit(&entry, verdict)),
                ]
            }
            Code::DownloadsOnStart => vec![direct::launch(&entry)],
            Code::WindowsShim if finding.layer == Some(Layer::Call) => {
                vec![stand_in::add(&entry, &finding.cause), command::wrap_beside(&entry, &finding.cause)]
            }
            Code::WindowsShim => {
                vec![command::through_cmd(&entry, &finding.cause).or_else(|| stand_in::add(&entry, &finding.cause))]
            }
            Code::InnerUntrustedDirectory if choice == Choice::ByName => vec![settings::trust_folder(&entry, finding)],
            _ => vec![plain_answer(&entry, finding)],
        };
        for step in answers.into_iter().flatten() {
            if !steps.iter().any(|earlier| earlier.kind == step.kind && earlier.edits == step.edits) {
                steps.push(step.because(finding));
            }
        }
    }
    steps
}

/// The next mend that an entry needs before it can start at all. One fault often hides another, and mending
/// only the first would not help.
pub(super) fn sequel(machine: &Machine, candidate: &Server) -> Option<Step> {
    let entry = Entry::of(candidate, machine)?;
    candidate.plan.findings.iter().find_map(|finding| plain_answer(&entry, finding)).or_else(|| {
        let process = candidate.plan.process()?;
        match process.program() {
            Err(Unstartable::NotFound) => paths::absolute_command(&entry, None),
            Ok(script) => paths::add_interpreter(&entry, &script),
            Err(_) => None,
        }
    })
}

fn plain_answer(entry: &Entry<'_>, finding: &RawFinding) -> Option<Step> {
    match &finding.cause {
        Cause::CommandLineInCommand { .. } => command::split(entry),
        Cause::UnexpandedPath(UnexpandedPath::Tilde { key, text } | UnexpandedPath::Variable { key, text }) => {
            command::expand(entry, key, text)
        }
        Cause::CommandNotFound(CommandNotFound::Folder { .. })
        | Cause::InnerProgramMissing(InnerProgramMissing::Present { .. }) => None,
        Cause::InnerProgramSuspect(InnerProgramSuspect::Shim { .. }) => stand_in::add(entry, &finding.cause),
        Cause::CommandNotFound(_) | Cause::InnerProgramMissing(_) | Cause::InnerProgramSuspect(_) => {
            paths::locate(entry, &finding.cause)
        }
        _ => None,
    }
}

/// Mending this finding would pass for an answer to a fault that it has no bearing on.
fn is_beside_the_fault(finding: &RawFinding, status: &Status) -> bool {
    let is_about_speed = |code| {
        matches!(code, Code::ConnectTimeout | Code::SlowHandshake | Code::ColdStartSlow | Code::DownloadsOnStart)
    };
    let other_errors =
        || status.findings.iter().filter(|it| it.severity == Severity::Error && !is_about_speed(it.code));
    match finding.code() {
        Code::DownloadsOnStart => {
            status.layers().states().contains(&State::Fail) && !status.has(Code::ConnectTimeout)
                || other_errors().next().is_some()
                || status.upstream_refusal().is_some()
        }
        // It has said why it does not answer.
        Code::ConnectTimeout => other_errors().any(|error| error.layer == Some(Layer::Launch)),
        _ => false,
    }
}

/// A server that works in spite of a finding may have been tuned so by hand.
fn does_harm(finding: &RawFinding, status: &Status) -> bool {
    let layers = status.layers();
    match (finding.severity, finding.layer) {
        (Severity::Error, _) => true,
        (Severity::Warning, _) if layers.states().contains(&State::Fail) => true,
        (Severity::Warning, Some(layer)) => {
            layers.get(layer).state == State::Warn && finding.code() != Code::UnexpandedPath
        }
        _ => false,
    }
}
