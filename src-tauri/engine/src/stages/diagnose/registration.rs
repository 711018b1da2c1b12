//! Weighs what the probe saw against what the entry says: blank credentials, and values that Trilight lacks.

use super::{Case, Outcome};
use crate::model::cause::{EmptySecret, UnexpandedPath, UnsetVariable};
use crate::model::redact::{is_example, is_secret_name};
use crate::model::{Cause, Code, LaunchPlan, Layer, Layers, RawFinding, Severity, State};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Credential {
    Unexpanded,
    Placeholder,
    Empty,
    Filled,
}

impl Credential {
    fn of(value: &str) -> Self {
        let lower = value.trim().to_lowercase();
        let value =
            ["bearer", "token ", "basic "].iter().find_map(|scheme| lower.strip_prefix(scheme)).unwrap_or(&lower);
        let value = value.trim();
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
        let is_reference = value.contains("${")
            || value.starts_with("{env:")
            || value.strip_prefix('$').is_some_and(is_name)
            || value.strip_prefix('%').and_then(|rest| rest.strip_suffix('%')).is_some_and(is_name);
        match value {
            "" => Self::Empty,
            _ if is_reference => Self::Unexpanded,
            _ if is_example(value) => Self::Placeholder,
            _ => Self::Filled,
        }
    }
}

/// Each credential that the entry gives the server, by name, the most plainly broken first.
fn credentials(plan: &LaunchPlan) -> Vec<(Credential, &str)> {
    let mut given: Vec<(&str, &str)> = Vec::new();
    if let Some(process) = plan.process() {
        let configured = process.env.iter().filter(|variable| variable.origin.is_configured());
        given.extend(configured.map(|variable| (variable.name.as_str(), variable.value.as_str())));
        for (at, arg) in process.args.iter().enumerate() {
            let as_flag = || Some((arg.as_str(), process.args.get(at + 1).filter(|_| arg.starts_with("--"))?.as_str()));
            given.extend(arg.split_once('=').or_else(|| arg.split_once(": ")).or_else(as_flag));
        }
    }
    given.extend(plan.remote().into_iter().flat_map(|remote| &remote.headers).map(|(k, v)| (k.as_str(), v.as_str())));
    given.retain(|(name, _)| is_secret_name(name));
    let mut credentials: Vec<_> = given.into_iter().map(|(name, value)| (Credential::of(value), name)).collect();
    credentials.sort();
    credentials
}

/// A service's refusal proves the wiring, unless the entry never gave it a key to accept.
pub(super) fn blame_blank_credential(case: &Case<'_>, outcome: &mut Outcome, own: &mut Vec<RawFinding>) {
    let is_refusal = |code| {
        matches!(code, Code::UpstreamAuth | Code::CredentialRejected | Code::UpstreamQuota | Code::UpstreamRateLimit)
    };
    let Some(refusal) = outcome.findings.iter().find(|finding| is_refusal(finding.code())) else { return };
    let credentials = credentials(case.plan);
    let has_filled = credentials.iter().any(|(credential, _)| *credential == Credential::Filled);
    let cause: Cause = match credentials.first() {
        Some((Credential::Unexpanded, name)) => UnsetVariable::Refused { name: name.to_string() }.into(),
        Some((Credential::Placeholder, name)) => EmptySecret::Placeholder { name: name.to_string() }.into(),
        // Beside a key that is filled in, an empty one is no reason for running out.
        Some((Credential::Empty, name))
            if matches!(refusal.code(), Code::UpstreamAuth | Code::CredentialRejected) || !has_filled =>
        {
            // A client may expand an unset variable to nothing.
            let was_unset = |finding: &RawFinding| match &finding.cause {
                Cause::UnsetVariable(
                    UnsetVariable::Plain { key, .. }
                    | UnsetVariable::NotExpanded { key, .. }
                    | UnsetVariable::HeldByClient { key, .. }
                    | UnsetVariable::Modelled { key, .. },
                ) => key.ends_with(name),
                _ => false,
            };
            match own.iter().any(was_unset) {
                true => UnsetVariable::Refused { name: name.to_string() }.into(),
                false => EmptySecret::Refused { name: name.to_string() }.into(),
            }
        }
        _ => return,
    };
    let blame = RawFinding { evidence: refusal.evidence.clone(), ..RawFinding::error(cause) };
    own.retain(|finding| finding.code() != blame.code() || finding.severity == Severity::Note);
    outcome.findings.iter_mut().for_each(|finding| finding.severity = Severity::Note);
    outcome.findings.insert(0, blame);
    outcome.state = State::Fail;
}

/// Makes a flaw in the entry the cause of the failure that it explains.
pub(super) fn blame_entry(layers: &mut Layers<Outcome>, own: &mut Vec<RawFinding>) {
    let Some(layer) = Layer::ALL.into_iter().find(|layer| layers.get(*layer).state == State::Fail) else {
        for finding in own {
            // A server that could not find the path in its arguments would not have answered a call.
            let is_expanded_by_server = layers.call.state == State::Pass
                && matches!(&finding.cause, Cause::UnexpandedPath(UnexpandedPath::Tilde { key, .. }) if key.starts_with("args"));
            finding.severity =
                finding.severity.min(if is_expanded_by_server { Severity::Note } else { Severity::Warning });
        }
        return;
    };
    let failure = &mut layers.get_mut(layer).findings;
    let failed_with = |code| failure.iter().any(|finding| finding.code() == code);
    let shows =
        |text: &String| failure.iter().filter_map(|finding| finding.evidence.as_ref()).any(|line| line.contains(text));
    let explains_path = |key: &str, text: &String| {
        let is_the_command = key == "command" || key == "cwd";
        (is_the_command && failed_with(Code::CommandNotFound)) || shows(text)
    };
    let explains = |flaw: &mut RawFinding| match &flaw.cause {
        _ if flaw.severity == Severity::Note => false,
        Cause::CommandLineInCommand { .. } => failed_with(Code::CommandNotFound),
        Cause::MangledPath { .. } if failed_with(Code::ModuleMissing) || failed_with(Code::Exited) => true,
        Cause::MangledPath { key, text }
        | Cause::UnexpandedPath(UnexpandedPath::Tilde { key, text } | UnexpandedPath::Variable { key, text }) => {
            explains_path(key, text)
        }
        Cause::EmptySecret(EmptySecret::Plain { name } | EmptySecret::Example { name })
        | Cause::UnsetVariable(UnsetVariable::Plain { name, .. } | UnsetVariable::NotExpanded { name, .. }) => {
            shows(name)
        }
        _ => false,
    };
    let causes: Vec<_> =
        own.extract_if(.., explains).map(|flaw| RawFinding { severity: Severity::Error, ..flaw }).collect();
    failure.splice(..0, causes);
}

/// With a value that only the client holds, a failure that could come from it proves nothing.
pub(super) fn allow_for_unknowns(case: &Case<'_>, outcome: &mut Outcome) {
    let unknowns = &case.plan.unknowns;
    let key_refused = outcome.findings.iter().any(|finding| finding.code() == Code::UpstreamAuth);
    if unknowns.is_empty() || !(outcome.state == State::Fail || key_refused) {
        return;
    }
    let written = &case.registration.definition;
    // Claude Desktop runs an extension's `node` with a Node.js of its own, so even a plain command can be unknown.
    let is_literal = |text: &String| !text.contains(['$', '{']) && !unknowns.contains(text);
    let path = written.env.iter().filter(|(name, _)| name.eq_ignore_ascii_case("PATH")).filter_map(|(_, v)| v.as_ref());
    let program_is_known = written.command.iter().chain(&written.cwd).chain(path).all(is_literal);
    let stands_anyway = |finding: &RawFinding| match finding.code() {
        Code::CommandNotFound | Code::NotExecutable | Code::WindowsShim | Code::InnerProgramMissing => program_is_known,
        Code::RuntimeTooOld | Code::NativeModuleMismatch | Code::InvalidTool => program_is_known,
        Code::ModuleMissing | Code::PackageNotFound => program_is_known && written.args.iter().all(is_literal),
        _ => false,
    };
    if !outcome.findings.iter().any(stands_anyway) {
        outcome.findings.retain(|finding| !matches!(finding.code(), Code::UnsetVariable | Code::EmptySecret));
        let doubt = RawFinding::warning(UnsetVariable::UnknownHere { names: unknowns.join(", ") });
        outcome.findings.insert(0, doubt);
        outcome.soften(State::Unproven);
    }
}
