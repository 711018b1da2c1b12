use serde_json::json;

use super::*;
use crate::model::AttemptFault::{NoReply, NotFound, Refused, Untrusted};
use crate::model::AttemptResult::{Exited, Failed, Opened, Pending, Status};
use crate::stages::diagnose::{Answer, judge_answer};

const APOLOGY: &str = "Désolé, une autre fois";
const DATA: &str = r#"[{"sku":"tea"}]"#;

fn at(address: &str, result: AttemptResult) -> Attempt {
    Attempt { target: AttemptTarget::Address(address.into()), result }
}

fn ran(program: &str, result: AttemptResult) -> Attempt {
    Attempt { target: AttemptTarget::Program(program.into()), result }
}

fn call(text: &str, is_error: bool, attempts: &[Attempt]) -> CallEvidence {
    let answer = Ok(json!({ "content": [{ "type": "text", "text": text }], "isError": is_error }));
    CallEvidence {
        tool: "stock".into(),
        answer,
        declined_question: false,
        stderr: String::new(),
        attempts: attempts.to_vec(),
    }
}

/// The cause's spelling and its parameters, or the depth of what was not found to fail.
fn joined(text: &str, is_error: bool, attempts: &[Attempt]) -> String {
    let call = call(text, is_error, attempts);
    let alone = judge_answer(&Answer { tool: "stock", reply: Ok(call.answer.as_ref().unwrap()), stderr: "" });
    let Judgement::Failure(failure) = rejudge(&call, alone) else { return depth(&[call]).to_string() };
    let (variant, params) = failure.cause.spelling();
    let words = [failure.code().to_string()].into_iter().chain(variant).chain(params.into_values());
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_short_text_or_an_error_gets_the_cause_that_was_seen() {
    let refused = [at("db:1", Failed(Refused)), at("db:1", Failed(NoReply))];
    for is_error in [false, true] {
        assert_eq!(joined(APOLOGY, is_error, &refused), "backend-unreachable refused db:1");
        assert_eq!(joined(APOLOGY, is_error, &[ran("tool", Failed(NotFound))]), "inner-program-missing tool");
        assert_eq!(joined(APOLOGY, is_error, &[at("a:1", Opened), at("a:1", Failed(Untrusted))]), "tls-untrusted");
        assert_eq!(joined(APOLOGY, is_error, &[at("a:1", Opened), at("a:1", Status(503))]), "upstream-error");
    }
    assert_eq!(joined("Rien à db:1", false, &refused), "backend-unreachable refused db:1");
    assert_eq!(joined("fetch failed", true, &refused), "backend-unreachable refused db:1");
    assert_eq!(joined("Invalid API key", true, &refused), "backend-unreachable refused db:1");
}

#[test]
fn a_service_that_answers_is_not_unreachable() {
    let replies = [at("a:1", Opened), at("a:1", Status(200)), at("a:1", Status(404))];
    assert_eq!(joined("fetch failed", true, &replies), "call-error stock");
}

#[test]
fn data_is_unproven_when_everything_failed() {
    for attempt in [ran("tool", Failed(NotFound)), ran("tool", Exited(2)), at("a:1", Status(404))] {
        for text in [DATA, "[]", "3 orders", "tea\ncoffee"] {
            assert_eq!(joined(text, false, std::slice::from_ref(&attempt)), "call-error swallowed stock");
        }
    }
}

#[test]
fn an_acknowledgement_is_not_red_for_a_program_that_may_be_optional() {
    assert_eq!(joined("No active sessions", false, &[ran("python", Failed(NotFound))]), "call-error swallowed stock");
}

#[test]
fn a_refusal_counts_whatever_the_answer_unless_it_was_made_good() {
    for (status, code) in [(401, "upstream-auth"), (402, "upstream-quota"), (429, "upstream-rate-limit")] {
        for (text, is_error) in [(DATA, false), (APOLOGY, false), (APOLOGY, true), ("fetch failed", true)] {
            assert_eq!(joined(text, is_error, &[at("a:1", Status(200)), at("a:1", Status(status))]), code);
        }
    }
    assert_eq!(joined(DATA, false, &[at("a:1", Status(401)), at("a:1", Status(200))]), "upstream");
    assert_eq!(joined(DATA, false, &[at("a:1", Status(401)), at("b:1", Status(200))]), "upstream-auth");
    assert_eq!(joined("spawn tool ENOENT", true, &[at("a:1", Status(401))]), "inner-program-missing tool");
}

#[test]
fn a_fault_that_the_server_got_past_counts_for_nothing() {
    for text in [DATA, "All is well"] {
        assert_eq!(joined(text, false, &[at("a:1", Failed(Refused)), at("a:1", Opened)]), "upstream");
        assert_eq!(joined(text, false, &[at("a:1", Status(200)), at("a:1", Failed(NoReply))]), "upstream");
        assert_eq!(joined(text, false, &[at("a:1", Status(200)), at("stats:1", Pending)]), "upstream");
        assert_eq!(joined(text, false, &[ran("rg", Failed(NotFound)), ran("grep", Exited(0))]), "inner");
    }
    assert_eq!(joined(DATA, false, &[at("a:1", Status(200)), at("stats:1", Failed(Refused))]), "upstream");
    assert_eq!(joined(APOLOGY, true, &[ran("rg", Failed(NotFound)), ran("grep", Exited(2))]), "call-error stock");
}

#[test]
fn a_short_text_after_mixed_luck_is_neither_green_nor_red() {
    for attempts in [
        vec![at("login:1", Status(200)), at("a:1", Failed(Refused))],
        vec![at("a:1", Failed(Refused)), at("reports:1", Status(200))],
        vec![at("a:1", Opened), at("a:1", Pending)],
        vec![ran("tool", Exited(1))],
    ] {
        assert_eq!(joined(APOLOGY, false, &attempts), "call-error swallowed stock", "{attempts:?}");
    }
}

#[test]
fn a_good_reply_settles_an_answer_that_is_not_understood() {
    let call = call(APOLOGY, false, &[at("a:1", Status(200))]);
    let doubt = |line: &str| rejudge(&call, Judgement::NotUnderstood { line: Some(line.into()) });
    assert_eq!(rejudge(&call, Judgement::NotUnderstood { line: None }), Judgement::Success { has_data: true });
    assert!(matches!(doubt("The editor is offline"), Judgement::NotUnderstood { .. }));
    assert!(matches!(doubt("connect ECONNREFUSED 127.0.0.1:5432"), Judgement::NotUnderstood { .. }));
}
