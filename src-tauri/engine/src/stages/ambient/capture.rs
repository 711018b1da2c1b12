//! Asks a login shell, or the desktop's session manager, for its environment.

use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group, setsid};

use crate::model::Environment;
use crate::model::machine::Machine;

/// Sets the variables apart from whatever a shell's start-up files print.
const MARK: &str = "__TRILIGHT_ENVIRONMENT__";
const MOST_BYTES: u64 = 4 << 20;

pub(super) fn login_shell(machine: &Machine) -> Option<Environment> {
    let shell = machine.path_in("SHELL")?;
    let mut command = Command::new(&shell);
    // The C shells take `-l` only on its own.
    let flags: &[_] = if shell.to_string_lossy().ends_with("csh") { &["-ic"] } else { &["-i", "-l", "-c"] };
    command.args(flags).arg(format!("echo {MARK}; /usr/bin/env -0; echo {MARK}"));
    let output = output_of(command, machine, Duration::from_secs(10))?;
    let (_, rest) = output.split_once(&format!("{MARK}\n"))?;
    let pairs = rest.rsplit_once(MARK)?.0.split('\0').filter_map(|pair| pair.split_once('='));
    let env =
        Environment::inherited(machine.os, pairs.filter(|(name, _)| !["_", "SHLVL", "PWD", "OLDPWD"].contains(name)));
    env.get("PATH").is_some().then_some(env)
}

/// Desktops hand their environment to systemd's user manager, which starts applications for them.
pub(super) fn session_manager(machine: &Machine) -> Option<Environment> {
    machine.path_in("XDG_CURRENT_DESKTOP").and(machine.path_in("XDG_RUNTIME_DIR"))?;
    let mut command = Command::new(machine.system_path("/bin/systemctl"));
    command.args(["--user", "show-environment"]);
    let output = output_of(command, machine, Duration::from_secs(2))?;
    let pairs = output.lines().filter_map(|line| line.split_once('=')).map(|(name, value)| {
        (name, value.strip_prefix("$'").and_then(|quoted| quoted.strip_suffix('\'')).unwrap_or(value))
    });
    Some(Environment::inherited(machine.os, pairs))
}

fn output_of(command: Command, machine: &Machine, limit: Duration) -> Option<String> {
    let program = command.get_program().to_owned();
    let report = |error: &io::Error| tracing::warn!(?program, %error, "cannot learn the session's environment");
    run(command, machine, limit).inspect_err(report).ok()
}

fn run(mut command: Command, machine: &Machine, limit: Duration) -> io::Result<String> {
    // A pipe would stay open for as long as any daemon that a start-up file leaves behind.
    let mut output = tempfile::tempfile()?;
    command.env_clear().envs(machine.env.iter().map(|variable| (&variable.name, &variable.value)));
    command.current_dir(&machine.home).stdin(Stdio::null()).stdout(output.try_clone()?).stderr(Stdio::null());
    // SAFETY: `setsid` is async-signal-safe. It keeps an interactive shell from taking over Trilight's terminal.
    unsafe { command.pre_exec(|| setsid().map(drop).map_err(Into::into)) };
    let mut child = command.spawn()?;
    let deadline = Instant::now() + limit;
    while child.try_wait()?.is_none() {
        if Instant::now() > deadline {
            kill_process_group(Pid::from_child(&child), Signal::KILL)?;
            child.wait()?;
            return Err(io::ErrorKind::TimedOut.into());
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    let mut bytes = Vec::new();
    output.rewind()?;
    output.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
