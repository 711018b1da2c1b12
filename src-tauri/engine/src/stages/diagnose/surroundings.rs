//! Sharpens what the probe saw with what `inspect` found on the machine.

use super::{Case, Outcome, breakdown};
use crate::model::{Basis, Code, ConnectionOutcome, Facts, RawFinding, Severity, State, Unstartable, Whereabouts};

/// A failure in the client's log that is older than this says nothing of today.
const LOG_DAYS: i64 = 7;

pub(super) fn sharpen(case: &Case<'_>, facts: &Facts, outcome: &mut Outcome) {
    let Some(finding) = outcome.findings.first_mut() else { return };
    match finding.code {
        Code::InnerProgramMissing | Code::CommandNotFound | Code::WindowsShim => {
            if finding.variant.as_deref() == Some("unnamed") {
                name_the_program(facts, finding);
            }
            let Some(whereabouts) = finding.params.get("program").and_then(|name| facts.programs.get(name)) else {
                return;
            };
            locate(finding, whereabouts);
            // The desktop session's PATH is only a model, and the client may have been started from a terminal.
            let sets_path = case.registration.definition.env.keys().any(|name| name.eq_ignore_ascii_case("PATH"));
            if finding.code == Code::InnerProgramMissing
                && case.plan.basis == Basis::DesktopSession
                && whereabouts.on_own_path
                && finding.params.contains_key("found")
                && !sets_path
            {
                finding.variant = Some("off-path".into());
                outcome.soften(State::Unproven);
            }
        }
        Code::PortInUse | Code::ResourceLocked if facts.copy_is_running => {
            let copy = RawFinding { evidence: finding.evidence.take(), ..RawFinding::note(Code::SecondCopy) };
            let locked = (outcome.state == State::Warn).then(|| finding.clone());
            outcome.findings = [copy].into_iter().chain(locked).collect();
            outcome.state = if outcome.state == State::Warn { State::Warn } else { State::Unproven };
        }
        Code::ConnectionRefused | Code::BackendUnreachable if facts.host_is_closed => {
            let asleep = RawFinding::note(Code::Asleep).param("application", case.traits.host_processes.join(", "));
            *outcome = Outcome::of(State::Skipped, asleep);
        }
        Code::EnvMissing if facts.variable_is_withheld => {
            let modelled = case.plan.basis == Basis::DesktopSession;
            finding.variant = Some(if modelled { "modelled" } else { "withheld" }.into());
            if modelled {
                outcome.soften(State::Unproven);
            }
        }
        _ => {}
    }
}

/// Windows does not say which program it could not start, but the server's recipe or source may.
fn name_the_program(facts: &Facts, finding: &mut RawFinding) {
    let is_shim = |name: &&String| matches!(facts.programs[*name].lookup, Err(Unstartable::OnlyShim(_)));
    let mut candidates = facts.missing_needs.iter().chain(&facts.suspects);
    let program = if finding.code == Code::WindowsShim { candidates.find(is_shim) } else { candidates.next() };
    if let Some(program) = program {
        finding.params.insert("program".into(), program.clone());
        finding.variant = None;
    }
}

fn locate(finding: &mut RawFinding, whereabouts: &Whereabouts) {
    let is_inner = finding.code == Code::InnerProgramMissing;
    let (code, variant, found) = match (&whereabouts.lookup, &whereabouts.elsewhere) {
        (Err(Unstartable::OnlyShim(shim)), _)
            if is_inner || finding.variant.is_none() && finding.code == Code::WindowsShim =>
        {
            (Code::WindowsShim, None, shim)
        }
        (Err(Unstartable::BadInterpreter { script, interpreter }), _) if is_inner => {
            *finding =
                RawFinding { evidence: finding.evidence.take(), ..breakdown::bad_interpreter(script, interpreter) };
            return;
        }
        (Err(Unstartable::NotExecutable(_)), _) if is_inner => {
            (finding.code, finding.variant) = (Code::NotExecutable, Some("inner".into()));
            return;
        }
        (Ok(file), _) if is_inner => (finding.code, Some("present"), file),
        (Err(Unstartable::NotFound | Unstartable::StorePlaceholder(_)), Some(file))
            if finding.code != Code::WindowsShim =>
        {
            (finding.code, Some("elsewhere"), file)
        }
        _ => return,
    };
    (finding.code, finding.variant) = (code, variant.map(str::to_owned));
    finding.params.insert("found".into(), found.display().to_string());
}

/// What is known of the programs behind the server, whether or not a call was made.
pub(super) fn inner_programs(facts: &Facts, mut call: Outcome) -> Outcome {
    // A shell may say "not found" in words that the catalogue lacks, and then a missing program is still the cause.
    if call.state == State::Fail && call.findings.iter().any(|finding| finding.code != Code::CallError) {
        return call;
    }
    let located = |finding: RawFinding, program: &String| {
        let mut finding = finding.param("program", program);
        locate(&mut finding, &facts.programs[program]);
        finding
    };
    let is_named = |program: &&String| call.findings.iter().any(|f| f.params.get("program") == Some(program));
    if let Some(program) = facts.missing_needs.iter().find(|program| !is_named(program)) {
        call.findings.retain(|finding| finding.code != Code::NoSafeCall);
        let needed = RawFinding::error(Code::InnerProgramMissing).variant("needed");
        // A call that works is weightier than a recipe.
        let state = if call.state.works() { State::Warn } else { State::Fail };
        return call.at_best(state, located(needed, program));
    }
    if matches!(call.state, State::Unproven | State::Skipped) {
        for program in facts.suspects.iter().rev() {
            let suspect = RawFinding::warning(Code::InnerProgramSuspect).param("program", program);
            let suspect = match &facts.programs[program] {
                Whereabouts { lookup: Err(Unstartable::OnlyShim(shim)), .. } => {
                    suspect.variant("shim").param("found", shim.display())
                }
                Whereabouts { elsewhere: Some(file), .. } => {
                    suspect.variant("elsewhere").param("found", file.display())
                }
                _ => suspect,
            };
            call = call.at_best(State::Unproven, suspect);
        }
    }
    call
}

/// A call that works does not miss these: a data file that is not there reads as empty, and one served folder answers
/// for all.
pub(super) fn folders(facts: &Facts, call: Outcome) -> Outcome {
    let unsaved = facts
        .missing_data_folder
        .iter()
        .map(|folder| (RawFinding::warning(Code::NotWritable).variant("no-folder"), folder));
    let unserved = facts.missing_served_folders.iter().map(|folder| (RawFinding::warning(Code::FolderMissing), folder));
    unsaved
        .chain(unserved)
        .fold(call, |call, (finding, folder)| call.at_best(State::Warn, finding.param("folder", folder.display())))
}

/// Gemini CLI prints its help whatever its settings, so a call that works does not show these.
pub(super) fn inner_settings(facts: &Facts, mut call: Outcome) -> Outcome {
    let Some(gemini) = &facts.gemini else { return call };
    let stale = gemini.stale_keys.iter().map(|(file, old, new)| {
        let finding = RawFinding::warning(Code::StaleSetting).variant("inner");
        finding.param("file", file.display()).param("old", old).param("new", new)
    });
    let untrusted = gemini.untrusted_folder.iter().map(|folder| {
        RawFinding::warning(Code::InnerUntrustedDirectory).variant("gemini").param("folder", folder.display())
    });
    for finding in stale.chain(untrusted) {
        call.state = if call.state == State::Pass { State::Warn } else { call.state };
        call.findings.push(finding);
    }
    call
}

/// The client's own log knows two things that no probe can: its real PATH, and how its last connection went.
pub(super) fn client_log(case: &Case<'_>, facts: &Facts, mut launch: Outcome, own: &mut Vec<RawFinding>) -> Outcome {
    let is_off_path = |finding: &mut RawFinding| finding.code == Code::CommandNotFound;
    let off_path = own.extract_if(.., is_off_path).last();
    let last = facts.last_connection.as_ref().filter(|last| (case.evidence.at - last.at).num_days() < LOG_DAYS);
    match (off_path, last.map(|last| (last.outcome, &last.line))) {
        (Some(_), Some((ConnectionOutcome::Connected, _))) => launch,
        (Some(finding), Some((ConnectionOutcome::CommandNotFound, line))) => {
            launch.at_best(State::Fail, finding.variant("off-path-confirmed").evidence(line))
        }
        (Some(finding), _) if launch.state.works() => launch.at_best(State::Warn, finding),
        (Some(finding), _) => {
            launch.findings.push(RawFinding { severity: Severity::Warning, ..finding });
            launch
        }
        (None, Some((ConnectionOutcome::Failed | ConnectionOutcome::CommandNotFound, line)))
            if launch.state.works() =>
        {
            launch.at_best(State::Warn, RawFinding::warning(Code::FailedInClient).evidence(line))
        }
        (None, _) => launch,
    }
}
