//! Decides the three lights and names the cause. Pure: it touches neither the machine nor the clock.

mod answer;
mod breakdown;
mod call;
mod catalogue;
mod caveats;
pub mod codes;
mod echo;
mod encoding;
#[cfg(test)]
mod fuzz;
mod listing;
mod miswiring;
mod observed;
mod outcome;
mod output;
mod proof;
mod recorded;
mod registration;
mod subject;
mod surroundings;
#[cfg(test)]
mod tests;
mod timing;
mod transport;
mod windows;

use std::time::Duration;

pub(crate) use self::answer::{Answer, Judgement, judge_answer, state_of_failure};
use self::catalogue::Phase;
use self::outcome::Outcome;
pub(crate) use self::recorded::{Judged, RecordedCall, judge_recorded};
pub(crate) use self::subject::Asked;
use crate::model::cause::{DownloadsOnStart, NoTools};
use crate::model::{Case, Cause, Code, Diagnosis, Facts, LaunchPlan, Layer, Layers, RawFinding, Severity, State};
use crate::stages::command::package::PackageLaunch;

pub(crate) fn judge(case: &Case<'_>, facts: &Facts) -> Diagnosis {
    let mut own = case.plan.findings.clone();
    let mut layers = Layers {
        launch: launch(case),
        tools: tools(case),
        call: proof::demand(case, &facts.suspects, call::judge(case)),
    };
    for layer in Layer::ALL {
        let outcome = layers.get_mut(layer);
        transport::doubt_shape(case, layer, outcome);
        surroundings::sharpen(case, facts, outcome);
        windows::refine(case, facts, outcome);
        encoding::as_the_client_reads(case, layer, outcome);
        registration::blame_blank_credential(case, outcome, &mut own);
        registration::allow_for_unknowns(case, outcome);
    }
    if layers.tools.state.works() {
        layers.call = surroundings::inner_settings(facts, surroundings::inner_programs(case, facts, layers.call));
        layers.call = surroundings::folders(facts, layers.call);
    } else if case.evidence.calls.is_empty() {
        layers.call = Outcome::default();
    }
    layers.launch = surroundings::client_log(case, facts, layers.launch, &mut own);
    registration::blame_entry(&mut layers, &mut own);

    let of_layer = |layer| layers.get(layer).findings.iter().map(move |finding| finding.clone().layer(layer));
    let mut findings: Vec<_> = Layer::ALL.into_iter().flat_map(of_layer).chain(own).collect();
    let cold_start = case.cold.and_then(|cold| cold.handshake.as_ref().ok()).map(|handshake| handshake.took);
    findings.extend(download_note(case.plan, cold_start));
    findings.extend(caveats::notes(case));
    for finding in &mut findings {
        windows::choose_remedy(finding);
        finding.client.get_or_insert(case.plan.client);
    }
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    let states = Layers::from_fn(|layer| layers.get(layer).state);
    Diagnosis { states, depth: call::depth(case, &layers.call), findings }
}

/// The state of the call and the leading cause, from the evidence alone. They tell `inspect` what to look for.
pub(crate) fn first_impression(case: &Case<'_>) -> (State, Option<Cause>) {
    let outcome = match (&case.evidence.handshake, &case.evidence.listing) {
        (Err(_), _) => launch(case),
        (_, Some(Err(_))) => tools(case),
        _ => proof::demand(case, &[], call::judge(case)),
    };
    let state = if outcome.state.works() && call::is_only_a_ping(case) { State::Unproven } else { outcome.state };
    (state, outcome.findings.into_iter().next().map(|finding| finding.cause))
}

/// A note for a launch that fetches its package first. It needs no probe.
pub(crate) fn downloads_on_start(plan: &LaunchPlan) -> Option<RawFinding> {
    download_note(plan, None)
}

fn download_note(plan: &LaunchPlan, cold_start: Option<Duration>) -> Option<RawFinding> {
    let launch = PackageLaunch::of(plan.process()?)
        .filter(|launch| launch.downloads() && !launch.package.starts_with(['.', '/']))?;
    let (runner, package) = (launch.runner.to_string(), launch.package);
    let cause = match cold_start {
        Some(took) => DownloadsOnStart::Timed { runner, package, took: seconds(took) },
        None => DownloadsOnStart::Plain { runner, package },
    };
    Some(RawFinding::note(cause).layer(Layer::Launch))
}

/// Everything that the server printed; some write their errors to stdout.
fn printed(case: &Case<'_>) -> String {
    format!("{}\n{}", case.evidence.noise.join("\n"), case.evidence.stderr)
}

fn launch(case: &Case<'_>) -> Outcome {
    let mut outcome = match &case.evidence.handshake {
        Ok(handshake) => timing::handshake(case, handshake.took),
        Err(why) => return breakdown::judge(case, Layer::Launch, why, &printed(case)),
    };
    if let Some(slow) = timing::cold_start(case).filter(|_| outcome.state.works()) {
        outcome = outcome.at_best(State::Warn, slow);
    }
    let left = &case.evidence.aftermath.left_behind;
    if !left.is_empty() {
        let processes = left[..left.len().min(5)].join(", ");
        outcome.findings.push(RawFinding::note(Cause::LeavesProcesses { processes }));
    }
    outcome
}

fn tools(case: &Case<'_>) -> Outcome {
    match &case.evidence.listing {
        None => Outcome::default(),
        Some(Err(why)) => breakdown::judge(case, Layer::Tools, why, &printed(case)),
        Some(Ok(tools)) => {
            let (state, mut findings) = listing::judge(case, tools);
            // A server that hides its tools often logs why, at any level.
            if findings.iter().any(|finding| finding.cause == NoTools::Plain.into()) {
                let log = output::unresolved_lines(&output::clean(&case.evidence.stderr));
                let cause = catalogue::find(&log, Phase::Call).map(|cause| cause.finding);
                let cause = cause
                    .filter(|cause| !matches!(cause.code(), Code::CallError | Code::CallTimeout | Code::BadArguments));
                findings.extend(cause.map(|cause| RawFinding { severity: Severity::Warning, ..cause }));
            }
            timing::listing(case, tools, Outcome { state, findings })
        }
    }
}

/// "0.5", "12.3", "30".
fn seconds(duration: Duration) -> String {
    format!("{:.2}", duration.as_secs_f64()).trim_end_matches('0').trim_end_matches('.').to_owned()
}
