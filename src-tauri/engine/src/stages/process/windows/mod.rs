//! A launch inside a job object, with no console window. Only a container, which no job can hold, needs a guardian.

mod job;
mod relay;

use std::fs::File;
use std::io;
use std::os::windows::io::AsRawHandle;
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, LazyLock, Once};
use std::time::{Duration, Instant};

use tokio::io::AsyncWriteExt;
use tokio::net::windows::named_pipe::{NamedPipeServer, ServerOptions};
use tokio::process::Child;
use tokio::time::{sleep, timeout};
use windows_sys::Win32::Foundation::{
    ERROR_BAD_EXE_FORMAT, ERROR_COMMITMENT_LIMIT, ERROR_EXE_MACHINE_TYPE_MISMATCH, ERROR_NO_SYSTEM_RESOURCES,
    ERROR_NOT_ENOUGH_MEMORY, ERROR_TOO_MANY_OPEN_FILES, HANDLE_FLAG_INHERIT, SetHandleInformation,
};
use windows_sys::Win32::System::Threading::{CREATE_NO_WINDOW, CREATE_SUSPENDED};

pub(super) use self::job::Job as Gauge;
use self::job::Job;
pub(crate) use self::relay::run_in_own_place;
use super::container::Container;
use super::{Pipes, SETTLING, SETTLING_AT_MOST, Tree, helper};
use crate::model::{Exit, ProcessPlan, SpawnStyle, Unstartable};

const STEP: Duration = Duration::from_millis(10);

/// Wine gives a hidden console no title, and Node.js aborts on reading that. There a server shares Trilight's console.
static HIDDEN: LazyLock<u32> =
    LazyLock::new(|| if windows_registry::LOCAL_MACHINE.open(r"Software\Wine").is_ok() { 0 } else { CREATE_NO_WINDOW });

pub(super) struct Held {
    child: Child,
    job: Arc<Job>,
    /// Removes the container when its stdin closes.
    guardian: Option<Child>,
}

/// Started from the desktop program, a console program would otherwise flash a window.
pub(super) fn hide_console(command: &mut Command) {
    command.creation_flags(CREATE_NO_WINDOW);
}

pub(super) fn serve_as_guardian() -> ! {
    if let Ok(container) = serde_json::from_reader::<_, Container>(io::stdin().lock()) {
        container.remove();
    }
    std::process::exit(0)
}

pub(super) async fn spawn(plan: &ProcessPlan) -> Result<(Tree, Pipes), Unstartable> {
    let program = plan.program()?;
    let (args, container) = Container::track(plan);
    start(command(plan, &program, &args), container).await.map_err(|error| {
        match error.raw_os_error().map(i32::cast_unsigned) {
            Some(ERROR_BAD_EXE_FORMAT | ERROR_EXE_MACHINE_TYPE_MISMATCH) => Unstartable::NotExecutable(program),
            Some(
                ERROR_TOO_MANY_OPEN_FILES
                | ERROR_NOT_ENOUGH_MEMORY
                | ERROR_NO_SYSTEM_RESOURCES
                | ERROR_COMMITMENT_LIMIT,
            ) => Unstartable::OwnFault(error.to_string()),
            _ => Unstartable::Refused(error.to_string()),
        }
    })
}

fn command(plan: &ProcessPlan, program: &Path, args: &[String]) -> Command {
    let mut command;
    if plan.style == SpawnStyle::Shell {
        // The command is a whole line, and the arguments are words.
        let quoted = args.iter().map(|argument| format!("\"{}\"", argument.replace('"', "\"\"")));
        let line = [plan.command.clone()].into_iter().chain(quoted).collect::<Vec<_>>().join(" ");
        command = Command::new(plan.env.get("ComSpec").map_or_else(|| PathBuf::from("cmd.exe"), PathBuf::from));
        command.raw_arg(format!("/d /s /c \"{line}\""));
    } else if plan.style == SpawnStyle::Verbatim {
        command = Command::new(program);
        command.raw_arg(args.join(" "));
    } else {
        // The standard library sends a batch file through cmd.exe, with quoting.
        command = Command::new(program);
        command.args(args);
    }
    command.env_clear().envs(plan.env.iter().map(|variable| (&variable.name, &variable.value))).current_dir(&plan.cwd);
    command.creation_flags(*HIDDEN | CREATE_SUSPENDED);
    command
}

async fn start(mut command: Command, container: Option<Container>) -> io::Result<(Tree, Pipes)> {
    keep_own_streams();
    let guardian = match container {
        Some(container) => Some(guard(&container).await?),
        None => None,
    };
    let job = Arc::new(Job::new()?);
    let [(stdin, their_stdin), (stdout, their_stdout), (stderr, their_stderr)] =
        [pipe().await?, pipe().await?, pipe().await?];
    command.stdin(their_stdin).stdout(their_stdout).stderr(their_stderr);
    let child = tokio::process::Command::from(command).kill_on_drop(true).spawn()?;
    let (handle, id) = child.raw_handle().zip(child.id()).ok_or(io::ErrorKind::NotFound)?;
    job.adopt(handle, id)?;
    let pipes = Pipes { stdin: Box::new(stdin), stdout: Box::new(stdout), stderr: Box::new(stderr) };
    Ok((Tree { started: Instant::now(), gauge: Arc::clone(&job), held: Held { child, job, guardian } }, pipes))
}

/// Our end and the child's. A named pipe can be awaited; an anonymous one would take a thread for each silent server.
async fn pipe() -> io::Result<(NamedPipeServer, File)> {
    let unique = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
    let name = format!(r"\\.\pipe\trilight-{unique:016x}");
    let ours = ServerOptions::new().first_pipe_instance(true).max_instances(1).create(&name)?;
    let theirs = File::options().read(true).write(true).open(&name)?;
    ours.connect().await?;
    Ok((ours, theirs))
}

/// A child gets every inheritable handle, whatever its own streams are, and could hold Trilight's pipes open.
fn keep_own_streams() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for stream in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
            // SAFETY: a handle that is not open only makes the call fail.
            unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
        }
    });
}

async fn guard(container: &Container) -> io::Result<Child> {
    let start = |program: &PathBuf| {
        let mut command = helper::command(program);
        // With a console of its own, Ctrl-C in Trilight's does not reach it.
        hide_console(&mut command);
        tokio::process::Command::from(command).stdin(Stdio::piped()).spawn().ok()
    };
    let mut guardian = helper::programs().iter().find_map(start).ok_or(io::ErrorKind::NotFound)?;
    if let Some(orders) = &mut guardian.stdin {
        orders.write_all(&serde_json::to_vec(container)?).await?;
        orders.flush().await?;
    }
    Ok(guardian)
}

impl Held {
    pub async fn exited(&mut self) -> Exit {
        Exit { code: self.child.wait().await.ok().and_then(|status| status.code()), signal: None }
    }

    pub async fn end(mut self, grace: Duration) -> Vec<String> {
        if timeout(grace, self.child.wait()).await.is_err() {
            // A client's next step, which reaches the server alone.
            let _ = self.child.start_kill();
        }
        let left_behind = self.survivors(|waited| waited < SETTLING || self.job.wants_cpu()).await;
        self.job.terminate();
        // Until then they hold their files, and the next launch could collide with them.
        self.survivors(|_| true).await;
        if let Some(guardian) = &mut self.guardian {
            let _ = guardian.wait().await;
        }
        left_behind
    }

    /// Waits for the job to empty, for as long as `is_patient` holds.
    async fn survivors(&self, is_patient: impl Fn(Duration) -> bool) -> Vec<String> {
        let began = Instant::now();
        loop {
            let names = self.job.names();
            if names.is_empty() || began.elapsed() > SETTLING_AT_MOST || !is_patient(began.elapsed()) {
                return names;
            }
            sleep(STEP).await;
        }
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.job.terminate();
    }
}
