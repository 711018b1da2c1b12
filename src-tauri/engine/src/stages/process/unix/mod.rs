//! Trilight's side of a guarded launch. A parent-death signal would miss grandchildren, so each server gets a parent
//! of its own that survives Trilight.

mod family;
mod fork_server;
mod guardian;
mod signals;
mod wire;

use std::io;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::unix::pipe::{Receiver, Sender};

pub(super) use self::family::Family as Gauge;
use self::fork_server::ForkServer;
pub(super) use self::fork_server::serve_as_guardian;
use self::wire::{Launch, Report};
use super::container::Container;
use super::{Pipes, Tree, helper};
use crate::model::{Exit, ProcessPlan, SpawnStyle, Unstartable};
use crate::stages::launch::lookup::explain_refusal;

/// More than all of a guardian's own waits together.
const ENDING_AT_MOST: Duration = Duration::from_secs(40);

/// The limit that Trilight was started with. Each tree takes five descriptors, and macOS allows 256 by default.
static OPEN_FILES: LazyLock<Option<u64>> = LazyLock::new(|| {
    let limit = getrlimit(Resource::Nofile);
    let raised = limit.current.map(|current| current.max(10_240).min(limit.maximum.unwrap_or(u64::MAX)));
    let _ = setrlimit(Resource::Nofile, Rlimit { current: raised, ..limit });
    limit.current
});

static FORK_SERVER: Mutex<Weak<ForkServer>> = Mutex::new(Weak::new());

pub(super) struct Held {
    orders: Sender,
    reports: Lines<BufReader<Receiver>>,
    exit: Option<Exit>,
    _fork_server: Arc<ForkServer>,
}

pub(super) async fn spawn(plan: &ProcessPlan) -> Result<(Tree, Pipes), Unstartable> {
    let launch = prepare(plan)?;
    let order = wire::line(&launch);
    let asked = Instant::now();
    let (held, pipes, report) =
        launch_under_guardian(&order).await.map_err(|error| Unstartable::OwnFault(error.to_string()))?;
    match report {
        Report::Started { guardian, at } => {
            let guardian = Pid::from_raw(guardian).ok_or_else(|| Unstartable::OwnFault("no process id".to_owned()))?;
            // The report may have waited for a busy Trilight, and the server was running meanwhile.
            let started = Instant::now().checked_sub(at.elapsed().unwrap_or_default()).unwrap_or(asked).max(asked);
            Ok((Tree { started, held, gauge: Arc::new(Gauge::of(guardian)) }, pipes))
        }
        Report::Refused { errno: Some(errno), .. } => {
            Err(explain_refusal(Path::new(&launch.program), &io::Error::from_raw_os_error(errno)))
        }
        Report::Refused { reason, .. } => Err(Unstartable::Refused(reason)),
        Report::Exited { .. } | Report::Ended { .. } => Err(Unstartable::OwnFault("no report of a start".to_owned())),
    }
}

fn prepare(plan: &ProcessPlan) -> Result<Launch, Unstartable> {
    let (mut args, container) = Container::track(plan);
    let find = |style| plan.look_up(&plan.command, style);
    let (program, name) = match find(SpawnStyle::Direct) {
        // Anything but a program's name is the shell's to read. The arguments stay text.
        Err(Unstartable::NotFound) if plan.style == SpawnStyle::Shell => {
            if !plan.command.contains(['$', ';', '&', '|', '(', '`']) {
                find(SpawnStyle::Shell)?;
            }
            args.splice(0..0, ["-c".to_owned(), format!("{} \"$@\"", plan.command.trim_end()), "sh".to_owned()]);
            (PathBuf::from("/bin/sh"), "sh".to_owned())
        }
        found => (found?, plan.command.clone()),
    };
    let env = plan.env.iter().map(|variable| (variable.name.clone(), variable.value.clone())).collect();
    let (program, cwd) = (program.into(), plan.cwd.clone().into());
    Ok(Launch { program, name, args, env, cwd, open_files: *OPEN_FILES, container })
}

/// Starts the fork server ahead of the first launch. If that fails, the launch tries again and reports why.
pub(super) fn start_fork_server() -> impl Sized + Send {
    let fork_server = helper::programs().into_iter().find_map(|program| ForkServer::start(&program).ok()).map(Arc::new);
    *FORK_SERVER.lock() = fork_server.as_ref().map(Arc::downgrade).unwrap_or_default();
    fork_server
}

/// Through the fork server that is running, else a new one from the first program that works as one.
async fn launch_under_guardian(order: &[u8]) -> io::Result<(Held, Pipes, Report)> {
    let shared = || FORK_SERVER.lock();
    let running = shared().upgrade();
    if let Some(fork_server) = running
        && let Ok(launched) = launch_through(fork_server, order).await
    {
        return Ok(launched);
    }
    let mut outcome = Err(io::ErrorKind::NotFound.into());
    for program in helper::programs() {
        outcome = async {
            let fork_server = Arc::new(ForkServer::start(&program)?);
            *shared() = Arc::downgrade(&fork_server);
            launch_through(fork_server, order).await
        }
        .await;
        if outcome.is_ok() {
            break;
        }
    }
    outcome
}

async fn launch_through(fork_server: Arc<ForkServer>, order: &[u8]) -> io::Result<(Held, Pipes, Report)> {
    let ((their_orders, orders), (reports, their_reports)) = (io::pipe()?, io::pipe()?);
    let ((their_stdin, stdin), (stdout, their_stdout), (stderr, their_stderr)) =
        (io::pipe()?, io::pipe()?, io::pipe()?);
    fork_server.request_guardian([
        their_orders.as_fd(),
        their_reports.as_fd(),
        their_stdin.as_fd(),
        their_stdout.as_fd(),
        their_stderr.as_fd(),
    ])?;
    drop((their_orders, their_reports, their_stdin, their_stdout, their_stderr));
    let pipes = Pipes {
        stdin: Box::new(Sender::from_owned_fd(stdin.into())?),
        stdout: Box::new(Receiver::from_owned_fd(stdout.into())?),
        stderr: Receiver::from_owned_fd(stderr.into())?,
    };
    let mut held = Held {
        orders: Sender::from_owned_fd(orders.into())?,
        reports: BufReader::with_capacity(256, Receiver::from_owned_fd(reports.into())?).lines(),
        exit: None,
        _fork_server: fork_server,
    };
    held.orders.write_all(order).await?;
    let report = held.next_report().await.ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok((held, pipes, report))
}

impl Held {
    pub async fn exited(&mut self) -> Exit {
        if let Some(exit) = self.exit {
            return exit;
        }
        let exit = match self.next_report().await {
            Some(Report::Exited { code, signal }) => Exit { code, signal },
            // The guardian was killed, and the fork server does the same to the server.
            _ => Exit { code: None, signal: Some(libc::SIGKILL) },
        };
        *self.exit.insert(exit)
    }

    pub async fn end(mut self, grace: Duration) -> Vec<String> {
        // A guardian whose tree is gone has reported so and left already.
        let _ = self.orders.write_all(&wire::line(&grace)).await;
        let last_report = async {
            loop {
                if let Report::Ended { left_behind } = self.next_report().await? {
                    return Some(left_behind);
                }
            }
        };
        tokio::time::timeout(grace.saturating_add(ENDING_AT_MOST), last_report).await.ok().flatten().unwrap_or_default()
    }

    async fn next_report(&mut self) -> Option<Report> {
        serde_json::from_str(&self.reports.next_line().await.ok()??).ok()
    }
}
