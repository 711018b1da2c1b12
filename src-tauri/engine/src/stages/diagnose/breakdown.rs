//! Names the cause when a server could not be started, ended, refused or stayed silent.

use std::path::Path;
use std::time::Duration;

use super::catalogue::{self, Phase, Recognised};
use super::{Case, Outcome, answer, miswiring, output, seconds, timing, transport};
use crate::model::cause::{
    CommandNotFound, ConnectTimeout, Exited, InnerProgramMissing, ModuleMissing, NotExecutable, NotMcp, NotProbed,
    ToolsError, WindowsShim,
};
use crate::model::names::program_stem;
use crate::model::{Breakdown, Cause, Code, Exit, Layer, ProcessPlan, RawFinding, RpcError, State, Unstartable};
use crate::stages::command::package::unwrapped;

/// How Windows ends a program, without a word, when a DLL that it links to is absent.
const DLL_NOT_FOUND: i32 = 0xC000_0135_u32.cast_signed();

/// `printed` is the server's output that belongs to this breakdown.
pub(super) fn judge(case: &Case<'_>, layer: Layer, breakdown: &Breakdown, printed: &str) -> Outcome {
    let printed = output::clean(printed);
    if layer == Layer::Launch
        && let Some(finding) = miswiring::explain(case, breakdown, &printed)
    {
        return Outcome::of(State::Fail, finding);
    }
    if let Some((state, findings)) = transport::explain(case, layer, breakdown) {
        return Outcome { state, findings };
    }

    match breakdown {
        Breakdown::Unstartable(why) => {
            let command = case.plan.process().map_or("", |process| &process.command);
            let state = if matches!(why, Unstartable::OwnFault(_)) { State::Unproven } else { State::Fail };
            Outcome::of(state, unstartable(why, command))
        }
        Breakdown::Exited(exit) => exited(case, layer, *exit, &printed),
        Breakdown::Timeout(waited) => silent(case, layer, *waited, &printed),
        Breakdown::Rpc(error) => refused(layer, error, &printed),
        _ => Outcome::of(State::Fail, RawFinding::error(NotMcp::Plain)),
    }
}

fn unstartable(why: &Unstartable, command: &str) -> RawFinding {
    let program = command.to_owned();
    let shown = |path: &Path| path.display().to_string();
    match why {
        Unstartable::NotFound => RawFinding::error(CommandNotFound::Plain { program }),
        Unstartable::NotExecutable(file) => RawFinding::error(NotExecutable::Plain { file: shown(file) }),
        Unstartable::BadInterpreter { script, interpreter } => RawFinding::error(bad_interpreter(script, interpreter)),
        Unstartable::OnlyShim(shim) => RawFinding::error(WindowsShim::Command { program, found: shown(shim) }),
        Unstartable::StorePlaceholder(file) => RawFinding::error(CommandNotFound::Store { program, file: shown(file) }),
        Unstartable::SplitByCmd(file) => RawFinding::error(WindowsShim::Unquoted { program, found: shown(file) }),
        Unstartable::MissingFolder(folder) => RawFinding::error(CommandNotFound::Folder { folder: shown(folder) }),
        Unstartable::Refused(words) => RawFinding::error(NotExecutable::Refused { program }).evidence(words),
        Unstartable::OwnFault(words) => RawFinding::error(NotProbed::OwnFault).evidence(words),
    }
}

pub(super) fn bad_interpreter(script: &Path, interpreter: &str) -> NotExecutable {
    match interpreter.ends_with('\r') {
        true => NotExecutable::LineEnds,
        false => NotExecutable::Interpreter { file: script.display().to_string(), interpreter: interpreter.into() },
    }
}

/// A warning is the cause only when nothing graver was printed.
pub(super) fn cause_in(printed: &str, phase: Phase) -> Option<Recognised> {
    let grave = output::grave_lines(printed);
    catalogue::find_in_stack(&grave, phase).or_else(|| {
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
fn at_start(known: Recognised) -> RawFinding {
    let cause = known.at_start.unwrap_or(match known.finding.cause {
        Cause::InnerProgramMissing(InnerProgramMissing::Plain { program }) => {
            InnerProgramMissing::AtStart { program }.into()
        }
        other => other,
    });
    RawFinding { cause, ..known.finding }
}

fn exited(case: &Case<'_>, layer: Layer, exit: Exit, printed: &str) -> Outcome {
    let during = layer;
    if exit.code == Some(DLL_NOT_FOUND) {
        return Outcome::of(State::Fail, RawFinding::error(ModuleMissing::SystemLibrary).evidence("0xC0000135"));
    }
    let ending = RawFinding::error(match exit {
        Exit { signal: Some(signal), .. } => Exited::Signal { during, signal: signal.to_string() },
        Exit { code: Some(0), .. } if layer == Layer::Launch && case.plan.process().is_some_and(lacks_docker_stdin) => {
            return Outcome::of(State::Fail, RawFinding::error(Exited::DockerStdin));
        }
        Exit { code: Some(0), .. } if layer == Layer::Launch => Exited::Quietly,
        // Windows reports a crash as a negative status, known by its hexadecimal form.
        Exit { code: Some(code @ ..-255), .. } => Exited::Plain { during, status: format!("{code:#X}") },
        Exit { code: Some(code), .. } => Exited::Plain { during, status: code.to_string() },
        Exit { code: None, .. } => Exited::Closed { during },
    });
    let Some(cause) = cause_in(printed, Phase::Exit) else {
        return Outcome::of(State::Fail, RawFinding { evidence: output::decisive_line(printed), ..ending });
    };
    let mut outcome = Outcome::of(State::Fail, if layer == Layer::Launch { at_start(cause) } else { cause.finding });
    if outcome.findings.iter().all(|finding| finding.code() != Code::Exited) {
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
    if layer == Layer::Launch && miswiring::stream_is_silent(case) {
        return Outcome::of(outcome.state, RawFinding::error(ConnectTimeout::SilentStream { waited: seconds(waited) }));
    }
    match cause_in(printed, Phase::Silence).map(at_start) {
        // The client has a sign-in of its own, or will show the user this page.
        Some(cause) if cause.code() == Code::SignInRequired => return Outcome::of(State::Unproven, cause),
        Some(cause) => outcome.findings.splice(..0, Outcome::of(outcome.state, cause).findings).for_each(drop),
        None => outcome.findings.iter_mut().for_each(|finding| finding.evidence = output::decisive_line(printed)),
    }
    outcome
}

fn refused(layer: Layer, error: &RpcError, printed: &str) -> Outcome {
    let text = answer::rpc_text(error);
    let refusal = match layer {
        Layer::Launch => RawFinding::error(NotMcp::HandshakeRefused),
        _ => RawFinding::error(ToolsError::Plain),
    };
    let cause = catalogue::find(&text, Phase::Exit)
        .or_else(|| catalogue::find(&output::grave_lines(printed), Phase::Exit))
        .filter(|cause| cause.finding.code() != Code::Exited);
    let refusal = refusal.evidence(output::excerpt(&text, 0));
    let findings = match cause {
        Some(cause) if layer == Layer::Launch => vec![at_start(cause)],
        Some(cause) => vec![cause.finding, refusal],
        None => vec![refusal],
    };
    Outcome { state: State::Fail, findings }
}
