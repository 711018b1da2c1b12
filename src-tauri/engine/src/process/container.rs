//! A container belongs to its engine, not to the process tree, so it is removed by the id that the engine wrote down.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde::{Deserialize, Serialize};

use crate::model::ProcessPlan;

const ENGINES: [&str; 3] = ["docker", "podman", "nerdctl"];
/// Podman gives a container ten seconds to stop.
const REMOVAL_LIMIT: Duration = Duration::from_secs(20);

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Container {
    engine: OsString,
    /// Those before `run`, such as `--context`: they say which engine holds the container.
    options: Vec<String>,
    id_file: OsString,
    env: Vec<(String, String)>,
    cwd: OsString,
}

impl Container {
    /// The arguments to launch with, and the container that they will create, if any.
    pub fn track(plan: &ProcessPlan) -> (Vec<String>, Option<Self>) {
        let mut args = plan.args.clone();
        let container = Self::add_id_file(plan, &mut args);
        (args, container)
    }

    fn add_id_file(plan: &ProcessPlan, args: &mut Vec<String>) -> Option<Self> {
        let is = |word: &str, name: &str| Path::new(word).file_stem().is_some_and(|s| s.eq_ignore_ascii_case(name));
        let (engine, first) = match plan.args.as_slice() {
            [flag, engine, ..] if is(&plan.command, "cmd") && flag.eq_ignore_ascii_case("/c") => (engine, 2),
            _ => (&plan.command, 0),
        };
        // From WSL, `docker.exe` could not write to a Linux path.
        if !ENGINES.iter().any(|name| is(engine, name)) || (cfg!(unix) && engine.ends_with(".exe")) {
            return None;
        }
        let (options, after_run) = split_at_run(&plan.args[first..])?;
        let engine = plan.find(engine)?;
        let id_file = match own_id_file(&plan.args[first + after_run..]).map(|file| plan.cwd.join(file)) {
            // It names a container that somebody else started.
            Some(file) if file.exists() => return None,
            Some(file) => file,
            None => {
                let file = fresh_id_file()?;
                let at = first + after_run;
                args.splice(at..at, ["--cidfile".to_owned(), file.to_str()?.to_owned()]);
                file
            }
        };
        Some(Self {
            engine: engine.into(),
            options: options.to_vec(),
            id_file: id_file.into(),
            env: plan.env.iter().map(|variable| (variable.name.clone(), variable.value.clone())).collect(),
            cwd: plan.cwd.clone().into(),
        })
    }

    /// Blocks. Call it once the engine's client has ended, so that no container can still appear.
    pub fn remove(&self) {
        let Ok(id) = fs::read_to_string(&self.id_file) else { return };
        let _ = fs::remove_file(&self.id_file);
        let id = id.trim();
        if !id.starts_with(|c: char| c.is_ascii_alphanumeric()) || id.contains(char::is_whitespace) {
            return;
        }
        let mut command = Command::new(&self.engine);
        command.args(&self.options).args(["rm", "-f", id]).current_dir(&self.cwd);
        command.env_clear().envs(self.env.iter().cloned());
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        #[cfg(windows)]
        super::windows::hide_console(&mut command);
        let Ok(mut removal) = command.spawn() else { return };
        let deadline = Instant::now() + REMOVAL_LIMIT;
        while matches!(removal.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(10));
        }
        let _ = removal.kill();
        let _ = removal.wait();
    }
}

/// The engine's own options, and where the arguments of `run` begin. `None` for any other subcommand.
fn split_at_run(args: &[String]) -> Option<(&[String], usize)> {
    const SWITCHES: [&str; 7] = ["-D", "--debug", "--tls", "--tlsverify", "-r", "--remote", "--syslog"];
    let mut at = 0;
    while let Some(option) = args.get(at).filter(|word| word.starts_with('-')) {
        at += if option.contains('=') || SWITCHES.contains(&option.as_str()) { 1 } else { 2 };
    }
    match args.get(at..)? {
        [run, ..] if run == "run" => Some((&args[..at], at + 1)),
        [group, run, ..] if group == "container" && run == "run" => Some((&args[..at], at + 2)),
        _ => None,
    }
}

fn own_id_file(args: &[String]) -> Option<&str> {
    args.iter().enumerate().find_map(|(at, word)| match word.as_str() {
        "--cidfile" => args.get(at + 1).map(String::as_str),
        _ => word.strip_prefix("--cidfile="),
    })
}

/// Straight in the temporary folder: a confined engine, such as a snap, would not see a folder made here.
fn fresh_id_file() -> Option<PathBuf> {
    let folder = Some(env::temp_dir()).filter(|folder| folder.is_dir())?;
    Some(folder.join(format!("trilight-{:016x}.cid", getrandom::u64().ok()?)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_run_creates_a_container() {
        let split = |line: &str| {
            let args: Vec<String> = line.split(' ').map(str::to_owned).collect();
            split_at_run(&args).map(|(options, at)| (options.join(" "), at))
        };
        assert_eq!(split("run -i image"), Some((String::new(), 1)));
        assert_eq!(split("--context run -D container run image"), Some(("--context run -D".into(), 5)));
        for other in ["exec -i box run", "mcp gateway run", "compose run web", "--context"] {
            assert_eq!(split(other), None);
        }
    }
}
