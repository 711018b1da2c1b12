//! Failed starts whose cause lies in the shape of the launch, whatever the server printed.

use super::catalogue::Phase;
use super::{Case, breakdown};
use crate::model::cause::NotMcp;
use crate::model::names::{program_name, program_stem};
use crate::model::{Breakdown, HttpFault, ProcessPlan, RawFinding, Stage, Transport};

/// With no arguments, these read their input as a program, or only print their help.
const INTERPRETERS: [&str; 8] = ["node", "python", "py", "bun", "deno", "npx", "uvx", "uv"];

pub(super) fn explain(case: &Case<'_>, why: &Breakdown, printed: &str) -> Option<RawFinding> {
    match why {
        Breakdown::Unstartable(_) => None,
        // The stream gave this address a moment ago, so it is the path that is unknown, not the session.
        Breakdown::Http(HttpFault::Status(refusal)) => {
            let has_no_route = matches!(refusal.status, 404 | 405) && !refusal.line.to_lowercase().contains("session");
            (refusal.had_session && has_no_route)
                .then(|| RawFinding::error(NotMcp::MessagesPath).evidence(&refusal.line))
        }
        _ => waits_at_a_prompt(case.plan.process()?, printed).map(RawFinding::error),
    }
}

fn waits_at_a_prompt(process: &ProcessPlan, printed: &str) -> Option<NotMcp> {
    let runs_a_command = |arg: &String| ["/c", "/k", "/r"].iter().any(|flag| arg.to_lowercase().starts_with(flag));
    if program_stem(&process.command) == "cmd" && !process.args.iter().any(runs_a_command) {
        return Some(NotMcp::CmdWithoutC);
    }
    let has_nothing_to_run = process.args.is_empty() && INTERPRETERS.contains(&program_name(&process.command).as_str());
    // A script of that name may be the server itself, with a fault of its own to tell.
    let is_unexplained = || breakdown::cause_in(printed, Phase::Silence).is_none();
    (has_nothing_to_run && is_unexplained()).then(|| NotMcp::Prompt { program: process.command.clone() })
}

/// Whether an HTTP+SSE server was reached, so that its silence is that of its stream.
pub(super) fn stream_is_silent(case: &Case<'_>) -> bool {
    let was_reached = case.evidence.steps.iter().any(|step| step.stage == Stage::Connection && step.passed);
    was_reached && case.plan.remote().is_some_and(|remote| remote.transport == Transport::Sse)
}
