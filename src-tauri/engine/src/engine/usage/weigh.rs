//! Weighs a client's calls against a probe. The newest evidence wins, and a disagreement is a finding. Pure.

use chrono::{DateTime, TimeDelta, Utc};

use crate::model::cause::{CallsFailInClient, Cause, Count};
use crate::model::redact::{Redacted, Redactor};
use crate::model::{
    CallSource, ClientId, ClientUse, Code, Depth, Finding, Layer, Layers, Light, RawFinding, Severity, State,
    UseOutcome,
};
use crate::stages::history::CallCount;

/// Fewer errors of no known cause are an ordinary day's: a page that is not there, a search that finds nothing.
const KEEPS_FAILING: usize = 3;

/// What a client's records show of a server, since its launch last changed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Usage {
    pub count: Option<CallCount>,
    /// Known only of a client that logs it.
    pub last_good_start: Option<DateTime<Utc>>,
    /// A good call from before it proves nothing of the server since.
    pub last_failed_probe: Option<DateTime<Utc>>,
    /// Newest first.
    pub last_calls: Vec<ClientUse>,
}

/// The client's call that the third light rests on.
#[derive(Debug, Clone, PartialEq)]
pub struct ClientCall {
    pub light: Light,
    pub tool: Redacted,
}

/// A probe's lights and findings, with what it takes to weigh a client's calls against them.
pub(in crate::engine) struct Weighed<'a> {
    pub client: ClientId,
    pub layers: Layers,
    pub findings: &'a mut Vec<Finding>,
    pub now: DateTime<Utc>,
    pub shelf_life: TimeDelta,
}

impl Usage {
    /// The time of the client's last call, if that gave the user a result which proves the server.
    pub fn last_good_call(&self) -> Option<DateTime<Utc>> {
        let is_good = |call: &&ClientUse| call.outcome == UseOutcome::Answered && call.state.works();
        self.last_calls.first().filter(is_good).filter(|call| !self.has_broken_since(call)).map(|call| call.at)
    }

    fn has_broken_since(&self, call: &ClientUse) -> bool {
        call.state.works() && self.last_failed_probe.is_some_and(|failed| failed > call.at)
    }

    /// Changes the findings, and gives the call that takes the third light over from the probe's, if one does.
    pub(in crate::engine) fn weigh(&self, mut probe: Weighed<'_>) -> Option<ClientCall> {
        let is_fresh = |call: &&ClientUse| probe.now - call.at <= probe.shelf_life;
        let telling = self.last_calls.iter().filter(|call| call.outcome != UseOutcome::BadArguments);
        let calls: Vec<_> = telling.take_while(is_fresh).collect();
        let failures = &calls[..calls.iter().take_while(|call| call.outcome == UseOutcome::Failed).count()];
        let decisive = decisive(&calls, failures.len());

        let Layers { launch, tools, call: own } = probe.layers;
        let fails_here = [launch, tools, own].iter().any(|light| light.state == State::Fail);
        let works_here = own.state.works() && !probe.findings.iter().any(|finding| finding.code.is_upstream());
        let cannot_be_called = launch.state == State::Fail || tools.state == State::Fail;
        // Whoever named a call wants to see its result, whatever that is.
        let own_is_evidence = own.state.works() || own.state == State::Fail || own.source == Some(CallSource::Request);
        let is_newer = |call: &&ClientUse| !own_is_evidence || own.at.is_none_or(|at| at < call.at);
        let winner = decisive.filter(is_newer).filter(|call| !cannot_be_called && !self.has_broken_since(call));

        if let Some(call) = winner {
            probe.findings.retain(outlasts_a_call);
            probe.findings.retain(|finding| finding.code != Code::StaleResult || !tools.state.works());
            probe.findings.extend(call.finding.clone());
        }
        if let Some(call) = decisive.filter(|call| fails_here && call.outcome == UseOutcome::Answered) {
            probe.add(RawFinding::note(Cause::WorksInClient { tool: call.tool.to_string() }), None);
        }
        probe.tell_of(failures, works_here, winner.is_some());
        winner.map(client_call)
    }
}

/// The newest call that proves something, unless later ones have cast doubt on it.
fn decisive<'a>(calls: &[&'a ClientUse], failures_in_a_row: usize) -> Option<&'a ClientUse> {
    let place = calls.iter().position(|call| call.state != State::Unproven)?;
    let stands = match calls[place].outcome {
        // A later answer that could not be judged is no proof, but it shows that the failure is over.
        UseOutcome::Failed => place < failures_in_a_row,
        _ => failures_in_a_row < KEEPS_FAILING,
    };
    stands.then_some(calls[place])
}

/// A warning about the server's folders or settings holds whichever call was made.
fn outlasts_a_call(finding: &Finding) -> bool {
    let is_of_surroundings = matches!(finding.code, Code::FolderMissing | Code::NotWritable | Code::StaleSetting);
    finding.layer != Some(Layer::Call) || is_of_surroundings && finding.severity == Severity::Warning
}

fn client_call(call: &ClientUse) -> ClientCall {
    let was_refused_upstream = call.finding.as_ref().is_some_and(|finding| finding.code.is_upstream());
    let depth = if was_refused_upstream { Depth::Upstream } else { Depth::Server };
    let light = Light {
        state: call.state,
        at: Some(call.at),
        depth: call.state.works().then_some(depth),
        source: Some(CallSource::Client),
    };
    ClientCall { light, tool: call.tool.clone() }
}

impl Weighed<'_> {
    /// `failures` are the client's last calls, newest first. `has_cause` if the third light already names theirs.
    fn tell_of(&mut self, failures: &[&ClientUse], works_here: bool, has_cause: bool) {
        let causes = || failures.iter().filter_map(|call| call.finding.as_ref());
        if let Some(lapsed) = causes().next().filter(|finding| finding.code == Code::SignInRequired) {
            self.findings.insert(0, lapsed.clone());
            return;
        }
        let broken = causes().find(|finding| finding.severity == Severity::Error);
        if broken.is_none() && failures.len() < KEEPS_FAILING {
            return;
        }
        let line = broken.into_iter().chain(causes()).find_map(|finding| finding.evidence.clone());
        let count = Count(failures.len());
        if works_here {
            self.add(RawFinding::warning(CallsFailInClient::Plain { count }), line);
        } else if !has_cause && !self.layers.states().contains(&State::Fail) {
            self.add(RawFinding::warning(CallsFailInClient::Unprobed { count }), line);
        }
    }

    /// What the finding quotes was redacted before it was stored.
    fn add(&mut self, finding: RawFinding, evidence: Option<Redacted>) {
        let finding = Redactor::default().finding(&finding.layer(Layer::Call).client(self.client));
        self.findings.push(Finding { evidence, ..finding });
    }
}
