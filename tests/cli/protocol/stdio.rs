//! The handshake and the talk over stdio.

use serde_json::{Value, json};

use super::{DOWN, GREEN, check, expect, register_in_legacy_client, scripted};
use crate::sandbox::Sandbox;

#[track_caller]
pub(super) fn run(script: Value, states: &str, finding: Option<(&str, &str)>) -> (Sandbox, Value) {
    let sandbox = Sandbox::new();
    let server = check(&sandbox, scripted(&sandbox, "stdio", "s", script), states, finding);
    (sandbox, server)
}

#[track_caller]
fn run_in_legacy_client(script: Value, flags: &[&str], states: &str, finding: Option<(&str, &str)>) -> Sandbox {
    let sandbox = Sandbox::new();
    register_in_legacy_client(&sandbox, scripted(&sandbox, "stdio", "s", script));
    expect(&sandbox, flags, states, finding);
    sandbox
}

#[test]
fn each_revision_is_spoken() {
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"] {
        assert_eq!(run(json!({ "revision": revision }), GREEN, None).1["protocol"], revision);
    }
    assert_eq!(run(json!({ "era": "modern" }), GREEN, None).1["protocol"], "2026-07-28");
    run(json!({ "revision": "1999-01-01" }), DOWN, Some(("protocol-mismatch", "1999-01-01")));
}

#[test]
fn a_slow_start_is_not_taken_for_the_older_era() {
    assert_eq!(run(json!({ "era": "modern", "delayMs": 1500 }), GREEN, None).1["protocol"], "2026-07-28");
}

#[test]
fn a_server_that_ignores_or_dies_on_discovery_is_opened_as_its_client_would() {
    let (sandbox, server) = run(json!({ "era": "deaf" }), GREEN, None);
    assert_eq!(sandbox.events("s", "start").len(), 1);
    assert!(server["handshake_ms"].as_u64().unwrap() >= 1000, "the client loses that second too");
    let (sandbox, _) = run(json!({ "era": "exits" }), GREEN, None);
    assert_eq!((sandbox.events("s", "start").len(), sandbox.events("s", "server/discover").len()), (2, 1));
}

#[test]
fn a_legacy_client_never_discovers_and_cannot_use_a_stateless_server() {
    let sandbox = run_in_legacy_client(json!({ "era": "both" }), &[], GREEN, None);
    assert!(sandbox.events("s", "server/discover").is_empty());
    for terse in [false, true] {
        let mismatch = Some(("protocol-mismatch", "2026-07-28"));
        run_in_legacy_client(json!({ "era": "modern", "terse": terse }), &[], DOWN, mismatch);
    }
}

#[test]
fn a_banner_without_a_line_break_costs_the_first_reply() {
    let banner = json!({ "banner": "Listening... " });
    run(banner.clone(), "pass warn pass", Some(("stdout-noise", "Listening...")));
    run_in_legacy_client(banner, &[], DOWN, Some(("stdout-noise", "without a line break")));
    run_in_legacy_client(json!({ "banner": "\u{feff}" }), &[], DOWN, Some(("stdout-noise", "BOM")));
}

#[test]
fn a_log_of_the_replies_is_only_noise_and_shows_no_result() {
    let (sandbox, _) = run(json!({ "logsReplies": true }), "pass warn pass", Some(("stdout-noise", "sending")));
    assert!(!sandbox.run(&["check", "--verbose"]).stdout.contains("idle queues"));
}

#[test]
fn content_length_framing_is_named() {
    let framing = Some(("protocol-mismatch", "Content-Length"));
    run_in_legacy_client(json!({ "framed": true }), &["--wait", "8"], DOWN, framing);
}

#[test]
fn what_the_test_for_that_framing_provokes_is_no_evidence() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({ "mute": true })) }));
    let shown = sandbox.run(&["check", "--verbose", "--wait", "3"]).stdout;
    assert!(shown.contains("connect-timeout") && !shown.contains("SyntaxError"), "{shown}");
}

#[test]
fn whatever_the_server_asks_is_answered() {
    for (method, key) in [("ping", "result"), ("roots/list", "result"), ("unheard/of", "error")] {
        let (sandbox, _) = run(json!({ "asks": { "during": "initialize", "method": method } }), GREEN, None);
        assert!(sandbox.events("s", "reply")[0][key].is_object(), "{method}");
    }
}

#[test]
fn a_call_that_wants_a_person_proves_nothing_unless_it_answers_anyway() {
    let needs_input = Some(("call-error", "input from a person"));
    let asks = json!({ "during": "tools/call", "method": "elicitation/create" });
    let gives_up = json!({ "content": [{ "type": "text", "text": "Cancelled" }] });
    run(json!({ "asks": asks, "result": gives_up }), "pass pass unproven", needs_input);
    run(json!({ "asks": asks }), GREEN, None);
    let question =
        json!({ "resultType": "input_required", "inputRequests": { "q": { "method": "elicitation/create" } } });
    let (sandbox, _) =
        run(json!({ "era": "modern", "results": [question, gives_up] }), "pass pass unproven", needs_input);
    assert_eq!(sandbox.events("s", "tools/call")[1]["params"]["inputResponses"]["q"]["action"], "cancel");
}

#[test]
fn a_result_with_only_a_state_is_asked_for_again() {
    let results = json!([{ "resultType": "input_required", "requestState": "half way" }]);
    let (sandbox, _) = run(json!({ "era": "modern", "results": results }), GREEN, None);
    assert_eq!(sandbox.events("s", "tools/call")[1]["params"]["requestState"], "half way");
}

#[test]
fn a_call_that_is_given_up_on_is_cancelled() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": scripted(&sandbox, "stdio", "s", json!({ "result": "hang" })) }));
    sandbox.check(&["--wait", "8"]);
    let cancelled = sandbox.events("s", "notifications/cancelled");
    assert_eq!(cancelled[0]["params"]["requestId"], sandbox.events("s", "tools/call")[0]["id"]);
}

#[test]
fn stderr_belongs_to_the_call_only_when_written_during_it() {
    let cause = "FileNotFoundError: [Errno 2] No such file or directory: 'mytool'\n";
    let result = json!({ "isError": true, "content": [{ "type": "text", "text": "Error executing tool" }] });
    run(json!({ "result": result, "callStderr": cause }), "pass pass fail", Some(("inner-program-missing", "mytool")));
    run(json!({ "result": result, "stderrHex": hex(cause.bytes()) }), "pass pass unproven", None);
}

#[test]
fn the_transcript_interleaves_decoded_stderr_and_holds_no_result() {
    let cp932 = "8b4e93ae82b582dc82b582bd0d0a".to_owned();
    for bytes in [cp932, hex("起動しました\r\n".encode_utf16().flat_map(u16::to_le_bytes))] {
        let (sandbox, _) = run(json!({ "stderrHex": bytes }), GREEN, None);
        let shown = sandbox.run(&["check", "--verbose"]).stdout;
        let places = ["起動しました", "← #1", "tools/list", "tools/call"].map(|text| shown.find(text));
        assert!(places[0].is_some() && places.is_sorted() && !shown.contains("idle queues"), "{shown}");
    }
}

#[test]
fn a_reply_in_cp932_is_garbled_or_lost_as_in_the_client() {
    let result = json!({ "content": [{ "type": "text", "text": "3 orders BYTES" }] });
    // あります, and この表, which ends in the byte of a backslash.
    let [plain, with_backslash] = ["82a082e882dc82b7", "82b182cc955c"];
    run(json!({ "result": result, "bytesHex": plain }), "pass pass warn", Some(("encoding-error", "garble")));
    run(json!({ "result": result, "bytesHex": with_backslash }), "pass pass fail", Some(("encoding-error", "at all")));
}

#[test]
fn a_flood_on_stdout_ends_the_probe_and_one_on_stderr_does_not() {
    let flood = |fd: u8, text: &str| json!({ "flood": { "fd": fd, "text": text, "mib": 1024 } });
    run(flood(1, "x"), DOWN, Some(("limit-exceeded", "16 MiB")));
    run(flood(1, "yes\n"), DOWN, Some(("limit-exceeded", "floods")));
    run(flood(1, "{\"jsonrpc\":\"2.0\",\"method\":\"hi\"}\n"), DOWN, Some(("limit-exceeded", "floods")));
    run(json!({ "flood": { "fd": 2, "text": "yes\n", "mib": 64 } }), GREEN, None);
}

fn hex(bytes: impl Iterator<Item = u8>) -> String {
    bytes.map(|byte| format!("{byte:02x}")).collect()
}
