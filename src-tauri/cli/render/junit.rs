//! The results as JUnit XML: a suite for each server, and a case for each layer. A case fails if the run does.

use std::fmt;

use trilight_engine::app::report::{WordedFinding, caption};
use trilight_engine::app::{Results, Status, SurveyedFile};
use trilight_engine::model::i18n::Language;
use trilight_engine::model::redact::printable;
use trilight_engine::model::{Finding, Layer, Severity};

pub struct Junit {
    suites: Vec<Suite>,
}

struct Suite {
    name: String,
    cases: Vec<Case>,
}

struct Case {
    name: String,
    outcome: Outcome,
    ms: u32,
    /// The finding's code, or the light's state.
    kind: String,
    message: String,
    details: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Passed,
    Failed,
    Skipped,
}

impl Junit {
    pub fn new(results: &Results, strict: bool, language: Language) -> Self {
        let of_server = |status: &Status| {
            let failing = results.failing_layers(status, strict);
            let cases = Layer::ALL.map(|layer| layer_case(status, layer, failing.contains(&layer), language));
            Suite { name: status.server.id.clone(), cases: cases.into() }
        };
        let mut suites: Vec<_> = results.statuses.iter().map(of_server).collect();
        for (suite, check) in suites.iter_mut().zip(&results.deep) {
            let outcome = Outcome::of(results.deep_check_fails(check, strict), check.state.works());
            suite.cases.push(Case::new("deep", outcome, check.state, super::deep_check(&suite.name, check, language)));
        }
        suites.extend(results.survey.files.iter().filter_map(|file| file_suite(file, results, language)));

        let has_failure = suites.iter().any(|suite| suite.count(Outcome::Failed) > 0);
        if results.fails(strict) && !has_failure {
            let case = Case::new("probed", Outcome::Failed, "nothing-probed", language.text("junit-nothing-probed"));
            suites.push(Suite { name: "trilight".to_owned(), cases: vec![case] });
        }
        Self { suites }
    }
}

fn layer_case(status: &Status, layer: Layer, fails: bool, language: Language) -> Case {
    let state = status.layers().get(layer).state;
    let outcome = Outcome::of(fails, state.works());
    // A finding of no layer is about the entry, and may be why any of them fails.
    let belongs = |finding: &&Finding| finding.layer.map_or(fails || layer == Layer::Launch, |own| own == layer);
    let findings: Vec<_> = status.findings.iter().filter(belongs).collect();
    let case = Case::new(layer, outcome, state, caption(status, layer, language));
    Case { ms: duration_ms(status, layer).unwrap_or_default(), ..case.explained_by(&findings, language) }
}

fn duration_ms(status: &Status, layer: Layer) -> Option<u32> {
    let verdict = status.verdict.as_ref()?;
    match layer {
        Layer::Launch => verdict.handshake_ms,
        Layer::Tools => verdict.ready_ms?.checked_sub(verdict.handshake_ms?),
        Layer::Call => None,
    }
}

/// For the errors of a file that none of its servers carries, as when it is too broken to name any.
fn file_suite(file: &SurveyedFile, results: &Results, language: Language) -> Option<Suite> {
    let is_carried = |finding: &Finding| results.statuses.iter().any(|status| status.findings.contains(finding));
    let is_untold = |finding: &&Finding| finding.severity == Severity::Error && !is_carried(finding);
    let errors: Vec<_> = file.findings.iter().filter(is_untold).collect();
    let case = Case::new("file", Outcome::Failed, errors.first()?.code, String::new()).explained_by(&errors, language);
    Some(Suite { name: file.path.display().to_string(), cases: vec![case] })
}

impl Outcome {
    fn of(fails: bool, works: bool) -> Self {
        match (fails, works) {
            (true, _) => Self::Failed,
            (false, true) => Self::Passed,
            (false, false) => Self::Skipped,
        }
    }
}

impl Case {
    fn new(name: impl ToString, outcome: Outcome, kind: impl ToString, message: String) -> Self {
        Self { name: name.to_string(), outcome, ms: 0, kind: kind.to_string(), details: message.clone(), message }
    }

    /// `findings` come gravest first.
    fn explained_by(mut self, findings: &[&Finding], language: Language) -> Self {
        let worded: Vec<_> = findings.iter().map(|finding| WordedFinding::new(finding, language)).collect();
        if let Some(first) = worded.first() {
            (self.kind, self.message) = (first.code.to_string(), first.message.clone());
        }
        for WordedFinding { code, message, evidence, remedy, .. } in worded {
            self.details += &format!("\n[{code}] {message}");
            self.details.extend(evidence.map(|evidence| format!("\n  {evidence}")));
            self.details.extend(remedy.map(|remedy| format!("\n  {remedy}")));
        }
        self
    }
}

impl Suite {
    fn count(&self, outcome: Outcome) -> usize {
        self.cases.iter().filter(|case| case.outcome == outcome).count()
    }
}

impl fmt::Display for Junit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tests: usize = self.suites.iter().map(|suite| suite.cases.len()).sum();
        let failures: usize = self.suites.iter().map(|suite| suite.count(Outcome::Failed)).sum();
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        writeln!(out, r#"<testsuites name="trilight" tests="{tests}" failures="{failures}" errors="0">"#)?;
        self.suites.iter().try_for_each(|suite| write!(out, "{suite}"))?;
        writeln!(out, "</testsuites>")
    }
}

impl fmt::Display for Suite {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (suite, tests) = (escaped(&self.name), self.cases.len());
        let (failures, skipped) = (self.count(Outcome::Failed), self.count(Outcome::Skipped));
        let counts = format!(r#"tests="{tests}" failures="{failures}" errors="0" skipped="{skipped}""#);
        writeln!(out, r#"  <testsuite name="{suite}" {counts}>"#)?;
        for case in &self.cases {
            let [name, kind, message, details] =
                [&case.name, &case.kind, &case.message, &case.details].map(|text| escaped(text.trim()));
            let seconds = f64::from(case.ms) / 1000.0;
            writeln!(out, r#"    <testcase classname="{suite}" name="{name}" time="{seconds:.3}">"#)?;
            match case.outcome {
                Outcome::Passed => writeln!(out, "      <system-out>{details}</system-out>"),
                Outcome::Failed => {
                    writeln!(out, r#"      <failure type="{kind}" message="{message}">{details}</failure>"#)
                }
                Outcome::Skipped => writeln!(out, r#"      <skipped message="{message}"/>"#),
            }?;
            writeln!(out, "    </testcase>")?;
        }
        writeln!(out, "  </testsuite>")
    }
}

/// `printable` leaves no character that XML forbids.
fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
