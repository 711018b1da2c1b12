//! What is stored, and what happens when it cannot be.

use std::fs;

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, lights, with};

fn probes(sandbox: &Sandbox) -> Vec<Value> {
    let history: Value = serde_json::from_str(&sandbox.run(&["history", "s", "--json"]).stdout).unwrap();
    history["probes"].as_array().unwrap().clone()
}

#[test]
fn each_probe_keeps_its_own_limit_and_a_crash_has_no_time() {
    let mut sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    sandbox.check(&[]);
    sandbox.env.insert("MCP_TIMEOUT".into(), "45000".into());
    sandbox.register(json!({ "s": sandbox.server("broken", json!({ "exitCode": 1 })) }));
    sandbox.check(&[]);

    let seen: Vec<_> =
        probes(&sandbox).iter().map(|p| (lights(p), p["handshake_ms"].is_null(), p["timeout_ms"].clone())).collect();
    assert_eq!(
        seen,
        [("pass pass pass".into(), false, json!(30_000)), ("fail skipped skipped".into(), true, json!(45_000))]
    );
    assert_eq!(sandbox.run(&["history", "s", "--svg", "s.svg"]).code, 0);
    let chart = fs::read_to_string(sandbox.home.join("s.svg")).unwrap();
    assert!(chart.contains("gives up at 45 s") && chart.contains("config changed"), "{chart}");
}

#[test]
fn a_history_outlives_its_registration() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    sandbox.check(&[]);
    sandbox.register(json!({}));
    assert_eq!(probes(&sandbox).len(), 1);
}

#[test]
fn a_damaged_history_is_kept_aside_and_the_check_goes_on() {
    let sandbox = Sandbox::new();
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    sandbox.check(&[]);
    sandbox.write(sandbox.data.join("trilight.sqlite"), "not a database");

    let report = sandbox.check(&[]);
    report.expect("s", "pass pass pass", &[]);
    assert!(report.0["warnings"][0].as_str().unwrap().contains("trilight.sqlite.damaged-"));
    assert_eq!(probes(&sandbox).len(), 1);
}

#[test]
fn a_data_folder_that_cannot_be_made_still_gives_lights() {
    let mut sandbox = Sandbox::new();
    let blocked = sandbox.write("a-file", "").join("data");
    sandbox.env.insert("TRILIGHT_HOME".into(), blocked.display().to_string());
    sandbox.register(json!({ "s": sandbox.server("s", json!({})) }));
    let report = sandbox.check(&[]);
    report.expect("s", "pass pass pass", &[]);
    assert!(report.0["warnings"][0].as_str().unwrap().contains("not being saved"));
}

#[test]
fn no_secret_is_printed_or_stored() {
    let mut sandbox = Sandbox::new();
    let (configured, inherited) = ("w4Rk9Xc2Vb7Nm5Lp", "h3Gf8Ds1Az6Qw0Er");
    sandbox.env.insert("CLOUD_TOKEN".into(), inherited.into());
    let entry =
        sandbox.server("s", json!({ "stderr": format!("refused {configured} and {inherited}\n"), "exitCode": 1 }));
    sandbox.register(json!({ "s": with(entry, json!({ "env": { "SHOP": configured } })) }));

    assert_eq!(sandbox.check(&[]).server("s")["launch"]["env"]["SHOP"], json!({ "length": 16 }));
    let mut seen = [&["check", "--verbose"][..], &["check", "--verbose", "--json"], &["history", "s"]]
        .map(|args| format!("{:?}", sandbox.run(args)))
        .concat();
    assert!(seen.contains("refused [secret:16] and [secret:16]"));
    for file in fs::read_dir(&sandbox.data).unwrap() {
        seen += &String::from_utf8_lossy(&fs::read(file.unwrap().path()).unwrap_or_default());
    }
    assert!(!seen.contains(configured) && !seen.contains(inherited));
}
