//! The demo's servers show what they are meant to show.

use std::path::Path;

use crate::sandbox::{Sandbox, TRILIGHT, lights};

#[test]
fn each_sample_gets_its_own_lights_and_cause() {
    let sandbox = Sandbox::new();
    trilight_engine::serve::samples::write_demo_home(&sandbox.home, Path::new(TRILIGHT)).unwrap();
    let report = sandbox.check(&[]);
    report.expect("notes", "pass pass pass", &[]);
    report.expect("pdf-tools", "pass pass fail", &["inner-program-missing"]);
    report.expect("orders", "fail skipped skipped", &["env-missing"]);
    report.expect("deploy", "pass pass unproven", &["no-safe-call"]);
    report.expect("weather", "pass pass pass", &["upstream-rate-limit"]);
    // On a loaded machine it may pass its limit instead of nearing it.
    assert!(matches!(&*lights(report.server("code-search")), "warn pass pass" | "fail pass pass"));
}
