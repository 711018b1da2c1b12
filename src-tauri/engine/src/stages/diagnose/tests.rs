//! Replays the outputs under `scenarios/`, and the cases that need more than a text.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::{Value, json};

use super::*;
use crate::model::i18n::Language;
use crate::model::{Connection, ConnectionOutcome, Os, Unstartable, Whereabouts, *};

struct Probe {
    registration: Registration,
    plan: LaunchPlan,
    traits: Traits,
    evidence: Evidence,
    facts: Facts,
}

impl Probe {
    fn answering(answer: Result<Value, Breakdown>) -> Self {
        let env = Environment::new(Os::Linux);
        let process =
            ProcessPlan { command: "server".into(), args: vec![], env, cwd: "/".into(), style: SpawnStyle::Direct };
        let plan = LaunchPlan {
            client: ClientId::ClaudeCode,
            server_name: "s".into(),
            endpoint: Some(Endpoint::Process(process)),
            opening: Opening { discovers: false, revision: "2025-11-25", verified: true },
            capabilities: Default::default(),
            limit_covers: Default::default(),
            tool_filter: Default::default(),
            limit: Limit { ms: Some(10_000), source: LimitSource::ClientDefault },
            tolerance: Tolerance::default(),
            basis: Basis::Own,
            unknowns: vec![],
            assumptions: vec![],
            findings: vec![],
        };
        let took = Duration::from_millis(50);
        let revision = "2025-11-25".into();
        let handshake =
            Handshake { took, revision, server_name: None, server_version: None, capabilities: json!({ "tools": {} }) };
        let tools = vec![json!({ "name": "status", "inputSchema": { "type": "object" } })];
        let step = CallStep { tool: "status".into(), arguments: json!({}), expect: None };
        let evidence = Evidence {
            at: chrono::Utc::now(),
            handshake: Ok(handshake),
            listing: Some(Ok(Listing { ready: took, tools, ..Listing::default() })),
            choice: Some(CallChoice::Make(CallPlan::new(vec![step], CallOrigin::Guess))),
            doubts: Vec::new(),
            calls: vec![CallEvidence {
                tool: "status".into(),
                answer,
                declined_question: false,
                stderr: String::new(),
                attempts: vec![],
            }],
            noise: vec![],
            stderr: String::new(),
            transcript: vec![],
            steps: vec![],
            helper_headers: Default::default(),
            own_sign_in: None,
            aftermath: Aftermath::default(),
            observation: Default::default(),
            not_utf8: Default::default(),
        };
        let registration = crate::stages::clients::unregistered(ClientId::ClaudeCode, Definition::default());
        Self { registration, plan, traits: Traits::default(), evidence, facts: Facts::default() }
    }

    fn saying(text: &str, is_error: bool) -> Self {
        Self::answering(Ok(json!({ "content": [{ "type": "text", "text": text }], "isError": is_error })))
    }

    fn breaking(why: Breakdown, stderr: &str) -> Self {
        let mut probe = Self::saying("", false);
        let (handshake, stderr) = (Err(why), stderr.to_owned());
        probe.evidence = Evidence { handshake, listing: None, choice: None, calls: vec![], stderr, ..probe.evidence };
        probe
    }

    fn exiting(stderr: &str) -> Self {
        Self::breaking(Breakdown::Exited(Exit { code: Some(1), signal: None }), stderr)
    }

    fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    fn logging(self, stderr: &str) -> Self {
        self.with(|probe| probe.evidence.calls[0].stderr = stderr.into())
    }

    fn calling(mut self, change: impl FnOnce(&mut CallPlan)) -> Self {
        let Some(CallChoice::Make(plan)) = &mut self.evidence.choice else { unreachable!() };
        change(plan);
        self
    }

    fn given(mut self, name: &str, value: &str) -> Self {
        let Some(Endpoint::Process(process)) = &mut self.plan.endpoint else { unreachable!() };
        process.env.set(name, value, Origin::Entry);
        self
    }

    fn finding(self, program: &str, lookup: Result<PathBuf, Unstartable>, elsewhere: Option<&str>) -> Self {
        let whereabouts =
            Whereabouts { lookup, elsewhere: elsewhere.map(PathBuf::from), on_own_path: elsewhere.is_some() };
        self.with(|probe| drop(probe.facts.programs.insert(program.into(), whereabouts)))
    }

    /// Also holds every diagnosis to the rules that all must keep.
    fn diagnosis(&self) -> Diagnosis {
        let Self { registration, plan, traits, evidence, facts } = self;
        let diagnosis = judge(&Case { registration, plan, traits, evidence, cold: None }, facts);
        for layer in Layer::ALL {
            let has_error = diagnosis.findings.iter().any(|f| f.layer == Some(layer) && f.severity == Severity::Error);
            assert_eq!(has_error, *diagnosis.states.get(layer) == State::Fail, "{diagnosis:?}");
        }
        for finding in &diagnosis.findings {
            for wording in [Language::English, Language::Japanese].map(|language| language.wording(&finding.spelled()))
            {
                assert!(wording.remedy.is_some() && !format!("{wording:?}").contains("{$"), "{wording:?}");
            }
        }
        diagnosis
    }

    /// The three states, then the leading finding with its variant.
    fn verdict(&self) -> String {
        let Diagnosis { states, findings, .. } = self.diagnosis();
        let variant =
            |finding: &RawFinding| finding.spelled().variant.iter().map(|name| format!("--{name}")).collect::<String>();
        let leading = findings.first().map(|finding| format!(" {}{}", finding.code(), variant(finding)));
        format!("{} {} {}{}", states.launch, states.tools, states.call, leading.unwrap_or_default())
    }
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Via {
    /// An `isError` result.
    Error,
    /// An ordinary result.
    Answer,
    /// stderr, before an exit at the start.
    Exit,
    /// stderr, during a call whose error names only the tool.
    Log,
}

#[derive(Deserialize)]
struct Scenario {
    via: Via,
    /// The state of the layer, then the leading code and its program, as far as they are given.
    want: String,
    texts: Vec<String>,
}

fn replay(file: &str) {
    #[derive(Deserialize)]
    struct File {
        scenario: Vec<Scenario>,
    }
    let (mut faults, mut count) = (Vec::new(), 0);
    for Scenario { via, want, texts } in toml_edit::de::from_str::<File>(file).unwrap().scenario {
        for text in texts {
            let probe = match via {
                Via::Exit => Probe::exiting(&text),
                Via::Log => Probe::saying("Error executing tool status", true).logging(&text),
                _ => Probe::saying(&text, via == Via::Error),
            };
            let Diagnosis { states, findings, .. } = probe.diagnosis();
            let mut got = vec![if via == Via::Exit { states.launch } else { states.call }.to_string()];
            got.extend(findings.first().map(|finding| finding.code().to_string()));
            let program = findings.first().and_then(|finding| finding.cause.program());
            got.extend(program.filter(|_| want.split(' ').count() > 2).map(str::to_owned));
            count += 1;
            if got.join(" ") != want {
                faults.push(format!("wanted {want}, got {}: {text:?}", got.join(" ")));
            }
        }
    }
    assert!(faults.is_empty(), "{} of {count}:\n{}", faults.len(), faults.join("\n"));
}

#[test]
fn outputs_from_public_reports_get_their_cause() {
    replay(include_str!("scenarios/reports.toml"));
}

#[test]
fn each_runtimes_wording_gets_its_cause() {
    replay(include_str!("scenarios/wordings.toml"));
}

#[test]
fn an_ordinary_answer_counts_only_when_it_is_an_error() {
    replay(include_str!("scenarios/answers.toml"));
}

#[test]
fn structured_content_is_read_too() {
    let structured = |value| Probe::answering(Ok(json!({ "content": [], "structuredContent": value }))).verdict();
    assert_eq!(structured(json!({ "result": "Error: spawn a ENOENT" })), "pass pass fail inner-program-missing");
    assert_eq!(structured(json!({ "ok": false })), "pass pass unproven call-error");
    assert_eq!(structured(json!({ "result": [] })), "pass pass pass");
}

#[test]
fn an_rpc_error_is_read_with_its_data() {
    let rpc =
        |code, data| Probe::answering(Err(Breakdown::Rpc(RpcError { code, message: "No".into(), data }))).verdict();
    assert_eq!(rpc(-32603, Some(json!({ "cause": "spawn a ENOENT" }))), "pass pass fail inner-program-missing");
    assert_eq!(rpc(-32602, None), "pass pass unproven bad-arguments");
}

#[test]
fn stderr_weighs_by_how_much_the_answer_says() {
    let verdict = |answer, stderr| Probe::saying(answer, false).logging(stderr).verdict();
    assert_eq!(verdict("", "Error: spawn a ENOENT"), "pass pass fail inner-program-missing");
    assert_eq!(verdict("No output available", "sh: 1: a: not found"), "pass pass fail inner-program-missing");
    assert_eq!(verdict("4 queues", "Error: spawn a ENOENT"), "pass pass warn call-error--stderr");
    assert_eq!(verdict("4 queues", "spawn rg ENOENT, falling back to grep"), "pass pass pass");
    assert_eq!(verdict("4 queues", "WARN connect ECONNREFUSED 127.0.0.1:4318\nERROR HTTP 429"), "pass pass pass");
    assert_eq!(verdict("", ""), "pass pass unproven call-error--empty");
    let upstream = Probe::saying("HTTP 500", true).logging("Error: spawn a ENOENT");
    assert_eq!(upstream.verdict(), "pass pass fail inner-program-missing");
}

#[test]
fn a_users_expectation_overrides_the_catalogue_and_a_recipes_does_not() {
    let verdict = |text, origin: CallOrigin| {
        let probe = Probe::saying(text, false);
        probe.calling(|plan| (plan.origin, plan.steps[0].expect) = (origin, Some("render".into()))).verdict()
    };
    let recipe = || CallOrigin::Recipe("demo".into());
    assert_eq!(verdict("Error: spawn render ENOENT", CallOrigin::User), "pass pass pass");
    assert_eq!(verdict("Error: spawn render ENOENT", recipe()), "pass pass fail inner-program-missing");
    assert_eq!(verdict("All well", CallOrigin::User), "pass pass fail call-error--unexpected");
    assert_eq!(verdict("All well", recipe()), "pass pass unproven call-error--unexpected");
}

#[test]
fn plain_words_prove_a_chosen_call_and_never_a_guess() {
    let verdict = |text, origin| Probe::saying(text, false).calling(|plan| plan.origin = origin).verdict();
    assert_eq!(verdict("pong", CallOrigin::Guess), "pass pass unproven call-error--doubtful");
    assert_eq!(verdict("pong", CallOrigin::User), "pass pass pass");
    assert_eq!(verdict("Event loop is closed", CallOrigin::User), "pass pass unproven call-error--doubtful");
}

#[test]
fn a_chosen_ping_hides_no_missing_program() {
    let probe = Probe::saying("pong", false).calling(|plan| plan.origin = CallOrigin::User);
    let probe =
        probe.finding("a", Err(Unstartable::NotFound), None).with(|probe| probe.facts.suspects = vec!["a".into()]);
    assert_eq!(probe.verdict(), "pass pass unproven inner-program-suspect");
}

#[test]
fn an_answer_after_a_declined_question_counts_unless_the_reply_could_have_changed_it() {
    let verdict = |text, is_error| {
        Probe::saying(text, is_error).with(|probe| probe.evidence.calls[0].declined_question = true).verdict()
    };
    assert_eq!(verdict("4 queues", false), "pass pass pass");
    assert_eq!(verdict("spawn a ENOENT", true), "pass pass fail inner-program-missing");
    for (text, is_error) in [("Cancelled", false), ("Done", false), ("Not logged in", true), ("Method not found", true)]
    {
        assert_eq!(verdict(text, is_error), "pass pass unproven call-error--needs-input", "{text}");
    }
}

#[test]
fn a_launch_with_nothing_to_run_is_known_by_its_shape() {
    let verdict = |command: &str, args: &[&str]| {
        let probe = Probe::breaking(Breakdown::Timeout(Duration::from_secs(10)), "").with(|probe| {
            let Some(Endpoint::Process(process)) = &mut probe.plan.endpoint else { unreachable!() };
            (process.command, process.args) = (command.into(), args.iter().map(|arg| (*arg).into()).collect());
        });
        probe.verdict()
    };
    assert_eq!(verdict("CMD.EXE", &["npx", "shop"]), "fail skipped skipped not-mcp--cmd-without-c");
    assert_eq!(verdict("cmd", &["/d", "/C", "npx", "shop"]), "fail skipped skipped connect-timeout");
    assert_eq!(verdict("python3", &[]), "fail skipped skipped not-mcp--prompt");
}

#[test]
fn a_recipe_knows_healthy_errors_and_hollow_answers() {
    let idle = Probe::saying("No active session.", true).calling(|plan| plan.healthy_errors = vec!["no active".into()]);
    assert_eq!(idle.verdict(), "pass pass pass");
    let hollow =
        Probe::saying("Nothing to show", false).calling(|plan| plan.hollow_answers = vec!["Nothing to".into()]);
    assert_eq!(hollow.verdict(), "pass pass fail call-error--hollow");
}

#[test]
fn a_refusal_fails_only_when_the_entry_gave_no_key() {
    let verdict = |text, value| Probe::saying(text, true).given("API_KEY", value).verdict();
    assert_eq!(verdict("HTTP 401", "k3y"), "pass pass pass upstream-auth");
    assert_eq!(verdict("HTTP 401", ""), "pass pass fail empty-secret--refused");
    assert_eq!(verdict("HTTP 401", "${user_config.key}"), "pass pass fail unset-variable--refused");
    assert_eq!(verdict("HTTP 401", "YOUR_API_KEY"), "pass pass fail empty-secret--placeholder");
    assert_eq!(verdict("Monthly quota exceeded", ""), "pass pass fail empty-secret--refused");
    let one_of_two = Probe::saying("HTTP 429", true).given("API_KEY", "k3y").given("PROXY_PASSWORD", "");
    assert_eq!(one_of_two.verdict(), "pass pass pass upstream-rate-limit");
    assert_eq!(one_of_two.diagnosis().depth, Some(Depth::Upstream));
}

#[test]
fn a_value_that_only_the_client_holds_excuses_what_it_could_cause() {
    let verdict = |probe: Probe| probe.with(|probe| probe.plan.unknowns = vec!["${input:key}".into()]).verdict();
    assert_eq!(verdict(Probe::exiting("API_KEY is required")), "unproven skipped skipped unset-variable--unknown-here");
    assert_eq!(verdict(Probe::saying("HTTP 401", true)), "pass pass unproven unset-variable--unknown-here");
    assert_eq!(verdict(Probe::saying("spawn a ENOENT", true)), "pass pass fail inner-program-missing");
}

#[test]
fn only_a_known_limit_fails_a_start() {
    let took = |seconds, source: LimitSource| {
        let probe = Probe::saying("fine", false).with(|probe| probe.plan.limit.source = source);
        probe.with(|probe| probe.evidence.handshake.as_mut().unwrap().took = Duration::from_secs(seconds)).verdict()
    };
    assert_eq!(took(5, LimitSource::ClientDefault), "pass pass pass");
    assert_eq!(took(6, LimitSource::ClientDefault), "warn pass pass slow-handshake");
    assert_eq!(took(11, LimitSource::User), "fail pass pass connect-timeout--late");
    assert_eq!(took(11, LimitSource::Assumed), "warn pass pass slow-handshake--assumed");
    let silent = |seconds, stderr| Probe::breaking(Breakdown::Timeout(Duration::from_secs(seconds)), stderr).verdict();
    assert_eq!(silent(10, ""), "fail skipped skipped connect-timeout");
    assert_eq!(silent(2, ""), "unproven skipped skipped connect-timeout--gave-up");
    assert_eq!(
        silent(10, "INFO: Uvicorn running on http://127.0.0.1:8000"),
        "fail skipped skipped wrong-transport--listens"
    );
    assert_eq!(
        silent(10, "Please authorize this client by visiting:"),
        "unproven skipped skipped sign-in-required--waiting"
    );
}

#[test]
fn the_machine_sharpens_a_missing_program() {
    let verdict = |lookup, elsewhere| Probe::saying("spawn a ENOENT", true).finding("a", lookup, elsewhere).verdict();
    assert_eq!(verdict(Err(Unstartable::NotFound), Some("/opt/a")), "pass pass fail inner-program-missing--elsewhere");
    assert_eq!(verdict(Err(Unstartable::OnlyShim("a.cmd".into())), None), "pass pass fail windows-shim");
    assert_eq!(verdict(Ok("/bin/a".into()), None), "pass pass fail inner-program-missing--present");
    let unnamed = Probe::saying("[WinError 2] The system cannot find the file specified", true)
        .finding("a", Err(Unstartable::OnlyShim("a.cmd".into())), None)
        .with(|probe| probe.facts.suspects = vec!["a".into()]);
    assert_eq!(unnamed.verdict(), "pass pass fail windows-shim");
}

#[test]
fn a_running_copy_is_no_outage() {
    let probe = Probe::exiting("listen EADDRINUSE").with(|probe| probe.facts.copy_is_running = true);
    assert_eq!(probe.verdict(), "unproven skipped skipped second-copy");
}

#[test]
fn a_recent_failure_in_the_clients_log_makes_a_pass_a_warning() {
    let verdict = |days| {
        let at = chrono::Utc::now() - chrono::Duration::days(days);
        let last = Connection { at, outcome: ConnectionOutcome::Failed, line: "closed".into(), path: "log".into() };
        Probe::saying("fine", false).with(|probe| probe.facts.last_connection = Some(last)).verdict()
    };
    assert_eq!(verdict(0), "warn pass pass failed-in-client");
    assert_eq!(verdict(60), "pass pass pass");
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config {
        cases: 200,
        rng_seed: proptest::test_runner::RngSeed::Fixed(4),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn no_text_panics_a_reader(text in "(\\PC{0,9}|Error: |spawn |エラー| ENOENT|\\{'|\x1b\\[|\n|\r|: |```){0,60}") {
        for probe in [Probe::saying(&text, true), Probe::saying(&text, false).logging(&text), Probe::exiting(&text)] {
            probe.diagnosis();
        }
    }
}

#[test]
fn a_runtime_that_the_client_brings_along_is_not_missing() {
    let state = |unknown: &str| {
        let probe = Probe::breaking(Breakdown::Unstartable(Unstartable::NotFound), "").with(|probe| {
            probe.registration.definition.command = Some("node".into());
            probe.plan.unknowns.push(unknown.into());
        });
        probe.diagnosis().states.launch
    };
    assert_eq!([state("node"), state("${user_config.key}")], [State::Unproven, State::Fail]);
}

#[test]
fn trilights_own_want_of_processes_fails_no_server() {
    let why = Unstartable::OwnFault("Resource temporarily unavailable".into());
    let diagnosis = Probe::breaking(Breakdown::Unstartable(why), "").diagnosis();
    assert_eq!((diagnosis.states.launch, diagnosis.findings[0].code()), (State::Unproven, Code::NotProbed));
}

#[test]
fn refused_arguments_warn_only_where_somebody_chose_them() {
    let severity = |origin| {
        let refusal = RpcError { code: -32602, message: "Invalid params".into(), data: None };
        let probe = Probe::answering(Err(Breakdown::Rpc(refusal))).calling(|plan| plan.origin = origin);
        probe.diagnosis().findings[0].severity
    };
    assert_eq!([CallOrigin::Guess, CallOrigin::User].map(severity), [Severity::Note, Severity::Warning]);
}
