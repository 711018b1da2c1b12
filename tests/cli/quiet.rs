//! What is said once, what is not said at all, and what must not hide a cause.

use serde_json::json;

use crate::sandbox::{Sandbox, codes};

#[test]
fn a_download_that_many_servers_share_is_said_once() {
    let sandbox = Sandbox::new();
    let npx = |package| json!({ "command": "npx", "args": ["-y", package] });
    sandbox.register(json!({ "mail": npx("mail-server"), "shop": npx("shop-server") }));
    let listed = sandbox.run(&["list"]).stdout;
    assert_eq!(listed.matches("[downloads-on-start]").count(), 1, "{listed}");
    assert!(sandbox.report("list", &[]).servers().iter().all(|server| codes(server).contains(&"downloads-on-start")));
}

#[test]
fn a_tilde_in_the_arguments_of_a_server_that_works_is_no_warning() {
    let sandbox = Sandbox::new();
    let mut entry = sandbox.server("s", json!({}));
    entry["args"].as_array_mut().unwrap().push("~/notes".into());
    sandbox.register(json!({ "s": entry }));
    assert_eq!(sandbox.check(&[]).expect("s", "pass pass pass", &["unexpanded-path"])["status"], "proven");
}

#[test]
fn expected_text_that_is_missing_does_not_hide_the_cause() {
    let sandbox = Sandbox::new();
    let entry = sandbox.server("s", json!({ "answer": { "run": "absent-tool" } }));
    sandbox.register(json!({ "s": entry }));
    let report = sandbox.check(&["s", "--call", "get_status", "--expect", "queues"]);
    assert_eq!(codes(report.expect("s", "pass pass fail", &[]))[0], "inner-program-missing");
}

#[test]
fn a_crash_is_stored_with_its_own_time_and_is_no_timeout() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({ "exitCode": 1 })) }));
    sandbox.check(&[]);
    sandbox.run(&["bundle", "--out", "out.zip"]);
    let mut bundle = zip::ZipArchive::new(std::fs::File::open(sandbox.home.join("out.zip")).unwrap()).unwrap();
    let page = std::io::read_to_string(bundle.by_name("report.html").unwrap()).unwrap();
    assert!(page.contains("before the handshake") && !page.contains("No answer to the handshake"), "{page}");
}
