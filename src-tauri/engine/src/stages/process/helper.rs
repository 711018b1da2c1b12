//! Which program to start as a guardian. Both of Trilight's programs can be one.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The number is that of the messages' format, so that a program of another release refuses the job.
pub(super) const FLAG: &str = "--guardian-1";

/// In the order in which to try them.
pub(super) fn programs() -> Vec<PathBuf> {
    let own = env::current_exe().ok();
    // The desktop program loads a web engine before `main`; the command-line one starts in a millisecond.
    let lighter = own
        .as_ref()
        .filter(|own| own.file_stem().is_some_and(|name| name == "trilight-desktop"))
        .map(|own| own.with_file_name(format!("trilight{}", env::consts::EXE_SUFFIX)));
    // This link still leads to the running program after an update has replaced its file.
    let running = cfg!(target_os = "linux").then(|| PathBuf::from("/proc/self/exe"));
    [lighter, running, own].into_iter().flatten().collect()
}

pub(super) fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    // A test harness has no `main` of ours, so there a test stands in for it.
    let as_test = ["--exact", "stages::process::helper::guardian_of_the_unit_tests", "--ignored", "--test-threads=1"];
    command.args(if cfg!(test) { &as_test[..] } else { &[FLAG] });
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

#[test]
#[ignore = "an entry point for the other tests' guardians"]
fn guardian_of_the_unit_tests() {
    if env::args().any(|argument| argument == "--exact") {
        super::system::serve_as_guardian();
    }
}
