//! Sharpens what the probe saw with what `inspect` found on the machine.

use std::path::Path;

use super::{Case, Outcome, breakdown, recorded};
use crate::model::cause::{
    CommandNotFound, EnvMissing, InnerProgramMissing, InnerProgramSuspect, InnerUntrustedDirectory, NotExecutable,
    NotWritable, SecondCopy, SignInRequired, StaleSetting, WindowsShim,
};
use crate::model::{
    Basis, Cause, Code, ConnectionOutcome, Facts, RawFinding, Severity, State, Unstartable, Whereabouts,
};

/// A failure in the client's log that is older than this says nothing of today.
const LOG_DAYS: i64 = 7;

pub(super) fn sharpen(case: &Case<'_>, facts: &Facts, outcome: &mut Outcome) {
    let Some(finding) = outcome.findings.first_mut() else { return };
    match finding.code() {
        Code::InnerProgramMissing | Code::CommandNotFound | Code::WindowsShim => {
            name_the_program(facts, &mut finding.cause);
            let Some(whereabouts) = finding.cause.program().and_then(|name| facts.programs.get(name)) else { return };
            locate(&mut finding.cause, whereabouts);
            // The desktop session's PATH is only a model, and the client may have been started from a terminal.
            let sets_path = case.registration.definition.env.keys().any(|name| name.eq_ignore_ascii_case("PATH"));
            let may_be_found = case.plan.basis == Basis::DesktopSession && whereabouts.on_own_path && !sets_path;
            if may_be_found
                && let Cause::InnerProgramMissing(InnerProgramMissing::Elsewhere { program, found }) =
                    finding.cause.clone()
            {
                finding.cause = InnerProgramMissing::OffPath { program, found }.into();
                outcome.soften(State::Unproven);
            }
        }
        Code::PortInUse | Code::ResourceLocked if facts.copy_is_running => {
            let copy = RawFinding { evidence: finding.evidence.take(), ..RawFinding::note(SecondCopy::Plain) };
            let locked = (outcome.state == State::Warn).then(|| finding.clone());
            outcome.findings = [copy].into_iter().chain(locked).collect();
            outcome.state = if outcome.state == State::Warn { State::Warn } else { State::Unproven };
        }
        Code::ConnectionRefused | Code::BackendUnreachable if facts.host_is_closed => {
            let asleep = RawFinding::note(Cause::Asleep { application: case.traits.host_processes.join(", ") });
            *outcome = Outcome::of(State::Skipped, asleep);
        }
        Code::EnvMissing if facts.variable_is_withheld => {
            let Cause::EnvMissing(EnvMissing::Plain { variable }) = finding.cause.clone() else { return };
            if case.plan.basis == Basis::DesktopSession {
                finding.cause = EnvMissing::Modelled { variable }.into();
                outcome.soften(State::Unproven);
            } else {
                finding.cause = EnvMissing::Withheld { variable }.into();
            }
        }
        _ => {}
    }
}

/// Windows does not say which program it could not start, but the server's recipe or source may.
fn name_the_program(facts: &Facts, cause: &mut Cause) {
    let mut candidates = facts.missing_needs.iter().chain(&facts.suspects);
    let is_shim = |name: &&String| matches!(facts.programs[*name].lookup, Err(Unstartable::OnlyShim(_)));
    let program = match cause {
        Cause::InnerProgramMissing(InnerProgramMissing::Unnamed) => candidates.next(),
        Cause::WindowsShim(WindowsShim::Unnamed) => candidates.find(is_shim),
        _ => None,
    };
    if let Some(program) = program {
        *cause = InnerProgramMissing::Plain { program: program.clone() }.into();
    }
}

/// Says where a program that was not found really is.
fn locate(cause: &mut Cause, whereabouts: &Whereabouts) {
    let Some(program) = cause.program().map(str::to_owned) else { return };
    let shown = |file: &Path| file.display().to_string();
    let is_inner = cause.code() == Code::InnerProgramMissing;
    *cause = match (&whereabouts.lookup, &whereabouts.elsewhere) {
        (Err(Unstartable::OnlyShim(shim)), _) if is_inner => WindowsShim::Plain { program, found: shown(shim) }.into(),
        (Err(Unstartable::BadInterpreter { script, interpreter }), _) if is_inner => {
            breakdown::bad_interpreter(script, interpreter).into()
        }
        (Err(Unstartable::NotExecutable(_)), _) if is_inner => NotExecutable::Inner { program }.into(),
        (Ok(file), _) if is_inner => InnerProgramMissing::Present { program, found: shown(file) }.into(),
        (Err(Unstartable::NotFound | Unstartable::StorePlaceholder(_)), Some(file)) => match cause.code() {
            Code::InnerProgramMissing => InnerProgramMissing::Elsewhere { program, found: shown(file) }.into(),
            Code::CommandNotFound => CommandNotFound::Elsewhere { program, found: shown(file) }.into(),
            _ => return,
        },
        _ => return,
    };
}

/// What is known of the programs behind the server, whether or not a call was made.
pub(super) fn inner_programs(case: &Case<'_>, facts: &Facts, mut call: Outcome) -> Outcome {
    // A shell may say "not found" in words that the catalogue lacks, and then a missing program is still the cause.
    if call.state == State::Fail && call.findings.iter().any(|finding| finding.code() != Code::CallError) {
        return call;
    }
    let is_named = |program: &str| call.findings.iter().any(|finding| finding.cause.program() == Some(program));
    if let Some(program) = facts.missing_needs.iter().find(|program| !is_named(program)) {
        call.findings.retain(|finding| finding.code() != Code::NoSafeCall);
        let mut needed = InnerProgramMissing::Needed { program: program.clone() }.into();
        locate(&mut needed, &facts.programs[program]);
        // A call that works is weightier than a recipe.
        let state = if call.state.works() { State::Warn } else { State::Fail };
        return call.at_best(state, RawFinding::error(needed));
    }
    if matches!(call.state, State::Unproven | State::Skipped) || super::call::is_only_a_ping(case) {
        for name in facts.suspects.iter().rev() {
            let program = name.clone();
            let suspect = match &facts.programs[name] {
                Whereabouts { lookup: Err(Unstartable::OnlyShim(shim)), .. } => {
                    InnerProgramSuspect::Shim { program, found: shim.display().to_string() }
                }
                Whereabouts { elsewhere: Some(file), .. } => {
                    InnerProgramSuspect::Elsewhere { program, found: file.display().to_string() }
                }
                _ => InnerProgramSuspect::Plain { program },
            };
            call = call.at_best(State::Unproven, RawFinding::warning(suspect));
        }
    }
    call
}

/// A call that works does not miss these: a data file that is not there reads as empty, and one served folder answers
/// for all.
pub(super) fn folders(facts: &Facts, call: Outcome) -> Outcome {
    let unsaved = facts.missing_data_folder.iter().map(|folder| folder.display().to_string());
    let unsaved = unsaved.map(|folder| RawFinding::warning(NotWritable::NoFolder { folder }));
    let unserved = facts.missing_served_folders.iter().map(|folder| folder.display().to_string());
    let unserved = unserved.map(|folder| RawFinding::warning(Cause::FolderMissing { folder }));
    unsaved.chain(unserved).fold(call, |call, finding| call.at_best(State::Warn, finding))
}

/// Gemini CLI prints its help whatever its settings, so a call that works does not show these.
pub(super) fn inner_settings(facts: &Facts, mut call: Outcome) -> Outcome {
    let Some(gemini) = &facts.gemini else { return call };
    let stale = gemini.stale_keys.iter().map(|(file, old, new)| {
        let file = file.display().to_string();
        RawFinding::warning(StaleSetting::Inner { file, old: old.to_string(), new: new.to_string() })
    });
    let untrusted = gemini
        .untrusted_folder
        .iter()
        .map(|folder| RawFinding::warning(InnerUntrustedDirectory::Gemini { folder: folder.display().to_string() }));
    for finding in stale.chain(untrusted) {
        call.state = if call.state == State::Pass { State::Warn } else { call.state };
        call.findings.push(finding);
    }
    call
}

/// The client's own log knows two things that no probe can: its real PATH, and how its last connection went.
pub(super) fn client_log(case: &Case<'_>, facts: &Facts, mut launch: Outcome, own: &mut Vec<RawFinding>) -> Outcome {
    let is_off_path = |finding: &mut RawFinding| finding.code() == Code::CommandNotFound;
    let off_path = own.extract_if(.., is_off_path).last();
    let last = facts.last_connection.as_ref().filter(|last| (case.evidence.at - last.at).num_days() < LOG_DAYS);
    match (off_path, last.map(|last| (last.outcome, &last.line))) {
        (Some(_), Some((ConnectionOutcome::Connected, _))) => launch,
        (Some(mut finding), Some((ConnectionOutcome::CommandNotFound, line))) => {
            if let Cause::CommandNotFound(CommandNotFound::OffPath { command, found }) = finding.cause {
                finding.cause = CommandNotFound::OffPathConfirmed { command, found }.into();
            }
            launch.at_best(State::Fail, finding.evidence(line))
        }
        (Some(finding), _) if launch.state.works() => launch.at_best(State::Warn, finding),
        (Some(finding), _) => {
            launch.findings.push(RawFinding { severity: Severity::Warning, ..finding });
            launch
        }
        (None, Some((ConnectionOutcome::Failed, line)))
            if case.evidence.own_sign_in.is_some() && launch.state.works() && recorded::was_not_let_in(line) =>
        {
            own.push(RawFinding::warning(SignInRequired::InClient).evidence(line));
            launch
        }
        (None, Some((ConnectionOutcome::Failed | ConnectionOutcome::CommandNotFound, line)))
            if launch.state.works() =>
        {
            launch.at_best(State::Warn, RawFinding::warning(Cause::FailedInClient).evidence(line))
        }
        (None, _) => launch,
    }
}
