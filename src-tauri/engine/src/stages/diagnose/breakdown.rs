//! Names the cause when a server could not be started, ended, refused or stayed silent.

use std::time::Duration;

use super::catalogue::{self, Cause, Phase};
use super::{Case, Outcome, call, output, timing, transport};
use crate::model::names::program_stem;
use crate::model::{Breakdown, Code, Exit, Layer, ProcessPlan, RawFinding, RpcError, State, Unstartable};
use crate::stages::command::package::unwrapped;

/// `printed` is the server's output that belongs to this breakdown.
pub(super) fn judge(case: &Case<'_>, layer: Layer, breakdown: &Breakdown, printed: &str) -> Outcome {
    if let Some((state, findings)) = transport::explain(case, layer, breakdown) {
        return Outcome { state, findings };
    }
    let printed = output::clean(printed);
    match breakdown {
        Breakdown::Unstartable(why) => {
            let command = case.plan.process().map_or("", |process| &process.command);
            let state = if matches!(why, Unstartable::OwnFault(_)) { State::Unproven } else { State::Fail };
            Outcome::of(state, unstartable(why).param("program", command))
        }
        Breakdown::Exited(exit) => exited(case, layer, *exit, &printed),
        Breakdown::Timeout(waited) => silent(case, layer, *waited, &printed),
        Breakdown::Rpc(error) => refused(layer, error, &printed),
        _ => Outcome::of(State::Fail, RawFinding::error(Code::NotMcp)),
    }
}

fn unstartable(why: &Unstartable) -> RawFinding {
    let finding = |code, variant| RawFinding::error(code).variant(variant);
    match why {
        Unstartable::NotFound => RawFinding::error(Code::CommandNotFound),
        Unstartable::NotExecutable(file) => RawFinding::error(Code::NotExecutable).param("file", file.display()),
        Unstartable::BadInterpreter { script, interpreter } => bad_interpreter(script, interpreter),
        Unstartable::OnlyShim(shim) => finding(Code::WindowsShim, "command").param("found", shim.display()),
        Unstartable::StorePlaceholder(file) => finding(Code::CommandNotFound, "store").param("file", file.display()),
        Unstartable::MissingFolder(folder) => {
            finding(Code::CommandNotFound, "folder").param("folder", folder.display())
        }
        Unstartable::Refused(words) => finding(Code::NotExecutable, "refused").evidence(words),
        Unstartable::OwnFault(words) => finding(Code::NotProbed, "own-fault").evidence(words),
    }
}

pub(super) fn bad_interpreter(script: &std::path::Path, interpreter: &str) -> RawFinding {
    let variant = if interpreter.ends_with('\r') { "line-ends" } else { "interpreter" };
    let finding = RawFinding::error(Code::NotExecutable).variant(variant);
    finding.param("file", script.display()).param("interpreter", interpreter.trim_end())
}

/// A warning is the cause only when nothing graver was printed.
pub(super) fn cause_in(printed: &str, phase: Phase) -> Option<Cause> {
    let grave = output::grave_lines(printed);
    catalogue::find(&grave, phase).or_else(|| {
        let lines = if output::has_error_line(&grave) {
            // npm only warns of the one thing that explains any later crash.
            printed.lines().filter(|line| line.contains("EBADENGINE")).collect::<Vec<_>>().join("\n")
        } else {
            [output::unresolved_lines(printed), output::error_lines(printed)].join("\n")
        };
        catalogue::find(&lines, phase)
    })
}

/// The cause, as it reads when the server itself did not get going.
fn at_start(cause: Cause) -> RawFinding {
    let mut finding = cause.finding;
    if let Some(code) = cause.at_start {
        finding.code = code;
    } else if finding.code == Code::InnerProgramMissing && finding.variant.is_none() {
        finding = finding.variant("at-start");
    }
    finding
}

fn exited(case: &Case<'_>, layer: Layer, exit: Exit, printed: &str) -> Outcome {
    let ending = RawFinding::error(Code::Exited).param("during", layer);
    let ending = match exit {
        Exit { signal: Some(signal), .. } => ending.variant("signal").param("signal", signal),
        Exit { code: Some(0), .. } if layer == Layer::Launch && case.plan.process().is_some_and(lacks_docker_stdin) => {
            return Outcome::of(State::Fail, ending.variant("docker-stdin"));
        }
        Exit { code: Some(0), .. } if layer == Layer::Launch => ending.variant("quietly"),
        // Windows reports a crash as a negative status, known by its hexadecimal form.
        Exit { code: Some(code @ ..-255), .. } => ending.param("status", format!("{code:#X}")),
        Exit { code: Some(code), .. } => ending.param("status", code),
        Exit { code: None, .. } => ending.variant("closed"),
    };
    let Some(cause) = cause_in(printed, Phase::Exit) else {
        return Outcome::of(State::Fail, RawFinding { evidence: output::decisive_line(printed), ..ending });
    };
    let mut outcome = Outcome::of(State::Fail, if layer == Layer::Launch { at_start(cause) } else { cause.finding });
    if outcome.findings.iter().all(|finding| finding.code != Code::Exited) {
        outcome.findings.push(RawFinding { severity: crate::model::Severity::Note, ..ending });
    }
    outcome
}

fn lacks_docker_stdin(process: &ProcessPlan) -> bool {
    let words = unwrapped(&process.command, &process.args);
    let keeps_stdin = |word: &String| {
        word.starts_with("--interactive") || (word.starts_with('-') && !word.starts_with("--") && word.contains('i'))
    };
    words.first().is_some_and(|command| matches!(program_stem(command).as_str(), "docker" | "podman"))
        && words.iter().any(|word| word == "run" || word == "exec")
        && !words.iter().any(keeps_stdin)
}

fn silent(case: &Case<'_>, layer: Layer, waited: Duration, printed: &str) -> Outcome {
    let mut outcome = timing::no_answer(case, layer, waited);
    match cause_in(printed, Phase::Silence).map(at_start) {
        // The client has a sign-in of its own, or will show the user this page.
        Some(cause) if cause.code == Code::SignInRequired => return Outcome::of(State::Unproven, cause),
        Some(cause) => outcome.findings.splice(..0, Outcome::of(outcome.state, cause).findings).for_each(drop),
        None => outcome.findings.iter_mut().for_each(|finding| finding.evidence = output::decisive_line(printed)),
    }
    outcome
}

fn refused(layer: Layer, error: &RpcError, printed: &str) -> Outcome {
    let text = call::rpc_text(error);
    let refusal = match layer {
        Layer::Launch => RawFinding::error(Code::NotMcp).variant("handshake-refused"),
        _ => RawFinding::error(Code::ToolsError),
    };
    let cause = catalogue::find(&text, Phase::Exit)
        .or_else(|| catalogue::find(&output::grave_lines(printed), Phase::Exit))
        .filter(|cause| cause.finding.code != Code::Exited);
    let refusal = refusal.evidence(output::excerpt(&text, 0));
    let findings = match cause {
        Some(cause) if layer == Layer::Launch => vec![at_start(cause)],
        Some(cause) => vec![cause.finding, refusal],
        None => vec![refusal],
    };
    Outcome { state: State::Fail, findings }
}
