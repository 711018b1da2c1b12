//! A container belongs to its engine, not to the process tree, so it is removed by the id that the engine wrote down.

mod run;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use serde::{Deserialize, Serialize};

use self::run::Run;
use crate::model::ProcessPlan;

/// Podman gives a container ten seconds to stop.
const REMOVAL_LIMIT: Duration = Duration::from_secs(20);

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Container {
    /// With `lead`, the command up to `run`. Options such as `--context` say which engine holds the container.
    program: OsString,
    lead: Vec<String>,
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
        let run = Run::find(plan)?;
        let (program, lead) = run.lead.split_first()?;
        let program = plan.find(program)?;
        let id_file = match run.own_id_file.as_ref().map(|file| plan.cwd.join(file)) {
            // It names a container that somebody else started.
            Some(file) if file.exists() => return None,
            Some(file) => file,
            None => {
                let file = fresh_id_file()?;
                run.add_option(args, "--cidfile", file.to_str()?);
                file
            }
        };
        Some(Self {
            program: program.into(),
            lead: lead.to_vec(),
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
        let mut command = Command::new(&self.program);
        command.args(&self.lead).args(["rm", "-f", id]).current_dir(&self.cwd);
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

/// Straight in the temporary folder: a confined engine, such as a snap, would not see a folder made here.
fn fresh_id_file() -> Option<PathBuf> {
    let folder = Some(env::temp_dir()).filter(|folder| folder.is_dir())?;
    Some(folder.join(format!("trilight-{:016x}.cid", getrandom::u64().ok()?)))
}
