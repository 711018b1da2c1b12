//! The parent of one server. It outlives Trilight, sees that by the end of a pipe, and leaves nothing running.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant, SystemTime};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use serde::de::DeserializeOwned;

use super::family::Family;
use super::signals::Signals;
use super::wire::{self, Grace, Launch, PIPE_COUNT, Report};
use crate::stages::launch::lookup::is_text;
use crate::stages::process::{SETTLING, SETTLING_AT_MOST};

/// Between SIGTERM and SIGKILL: enough to give up a lock file.
const LAST_WORDS: Duration = Duration::from_millis(300);
/// A process of another user, or one stuck in the kernel, cannot be ended at all.
const KILLING_AT_MOST: Duration = Duration::from_secs(5);
const STEP: Duration = Duration::from_millis(50);
/// How often to look for descendants where orphans are not handed to the guardian.
const CENSUS: Duration = Duration::from_millis(250);

struct Guardian {
    /// `None` once Trilight has gone or let go, or this process was told to end.
    orders: Option<BufReader<File>>,
    reports: File,
    signals: Signals,
    family: Family,
    /// `None` once it has ended.
    server: Option<Pid>,
    grace: Option<Grace>,
    adopts_orphans: bool,
    all_gone: bool,
}

pub(super) fn guard([orders, reports, stdin, stdout, stderr]: [OwnedFd; PIPE_COUNT]) {
    let (mut orders, mut reports) = (BufReader::new(File::from(orders)), File::from(reports));
    let Ok(signals) = Signals::catch() else { return };
    let Some(launch) = read::<Launch>(&mut orders) else { return };
    let adopts_orphans = adopt_orphans();
    let own = process::getpid();

    // The server gets a process group that bears this process's id, and this process then leaves it. So the server
    // leads no group, as under a client, and its `kill 0` reaches only its own.
    let fork_server_group = process::getpgrp();
    let _ = process::setpgid(None, None);
    let at = SystemTime::now();
    let started = start(&launch, [stdin, stdout, stderr]);
    let _ = process::setpgid(None, Some(fork_server_group));
    let server = match started {
        Ok(server) => server,
        Err(error) => {
            return tell(&mut reports, &Report::Refused { errno: error.raw_os_error(), reason: error.to_string() });
        }
    };
    tell(&mut reports, &Report::Started { guardian: own.as_raw_pid(), at });

    let (orders, family) = (Some(orders), Family::of(own));
    let mut guardian =
        Guardian { orders, reports, signals, family, server, grace: None, adopts_orphans, all_gone: false };
    let left_behind = guardian.watch();
    guardian.end_everything();
    if let Some(container) = &launch.container {
        container.remove();
    }
    tell(&mut guardian.reports, &Report::Ended { left_behind });
}

#[cfg(target_os = "linux")]
fn adopt_orphans() -> bool {
    process::set_child_subreaper(Some(process::getpid())).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn adopt_orphans() -> bool {
    false
}

fn start(launch: &Launch, [stdin, stdout, stderr]: [OwnedFd; 3]) -> io::Result<Option<Pid>> {
    let limit = Rlimit { current: launch.open_files, ..process::getrlimit(Resource::Nofile) };
    let _ = process::setrlimit(Resource::Nofile, limit);
    let spawn = |command: &mut Command| {
        command.args(&launch.args).env_clear().envs(launch.env.iter().cloned()).current_dir(&launch.cwd);
        command.stdin(stdin.try_clone()?).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn()
    };
    let child = match spawn(Command::new(&launch.program).arg0(&launch.name)) {
        // As `execvp` does, and so the clients, with a script that has no `#!` line.
        Err(error) if error.raw_os_error() == Some(libc::ENOEXEC) && is_text(Path::new(&launch.program)) => {
            spawn(Command::new("/bin/sh").arg(&launch.program))
        }
        other => other,
    }?;
    Ok(Pid::from_raw(child.id().cast_signed()))
}

impl Guardian {
    /// Until the tree is gone or must go. Gives the names of those that a client would have left running.
    fn watch(&mut self) -> Vec<String> {
        let abandoned = |guardian: &Self| guardian.orders.is_none();
        self.wait(Duration::MAX, |guardian| guardian.grace.is_some() || abandoned(guardian));
        self.wait(self.grace.unwrap_or_default(), |guardian| guardian.server.is_none() || abandoned(guardian));
        if self.all_gone || abandoned(self) {
            return Vec::new();
        }
        // A client's next step, which reaches the server alone.
        if let Some(server) = self.server {
            let _ = process::kill_process(server, Signal::TERM);
        }
        let deadline = Instant::now() + SETTLING_AT_MOST;
        self.wait(SETTLING, abandoned);
        while !self.all_gone && !abandoned(self) && self.family.wants_cpu() && Instant::now() < deadline {
            self.wait(STEP, abandoned);
        }
        if self.all_gone { Vec::new() } else { self.family.names() }
    }

    fn end_everything(&mut self) {
        self.signal_all(Signal::TERM);
        self.wait(LAST_WORDS, |_| false);
        let deadline = Instant::now() + KILLING_AT_MOST;
        // In rounds, since a process may fork between being listed and being killed.
        while !self.all_gone && Instant::now() < deadline {
            self.signal_all(Signal::KILL);
            self.wait(STEP, |_| false);
        }
    }

    fn signal_all(&self, signal: Signal) {
        if self.all_gone {
            return;
        }
        let members = self.family.members();
        if signal == Signal::KILL && process::getpgrp() != process::getpid() {
            let _ = process::kill_process_group(process::getpid(), signal);
        }
        for member in members {
            let _ = process::kill_process(member, signal);
        }
    }

    /// Handles events until `done` holds, the whole tree is gone or `limit` has passed.
    fn wait(&mut self, limit: Duration, done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !self.all_gone && !done(self) {
            let left = limit.saturating_sub(began.elapsed());
            if left.is_zero() {
                return;
            }
            self.await_event(left.min(if self.adopts_orphans { Duration::from_secs(3600) } else { CENSUS }));
            self.reap();
        }
    }

    fn await_event(&mut self, limit: Duration) {
        let mut sources = vec![PollFd::new(&self.signals, PollFlags::IN)];
        sources.extend(self.orders.as_ref().map(|orders| PollFd::new(orders.get_ref(), PollFlags::IN)));
        let _ = poll(&mut sources, Timespec::try_from(limit).ok().as_ref());
        let has_order = sources.get(1).is_some_and(|orders| !orders.revents().is_empty());
        if has_order {
            match self.orders.as_mut().and_then(read) {
                Some(grace) => self.grace = Some(grace),
                None => self.orders = None,
            }
        }
        if self.signals.asked_to_end() {
            self.orders = None;
        }
    }

    fn reap(&mut self) {
        let childless = loop {
            match process::wait(WaitOptions::NOHANG) {
                Ok(Some((pid, status))) if Some(pid) == self.server => {
                    self.server = None;
                    let (code, signal) = (status.exit_status(), status.terminating_signal());
                    tell(&mut self.reports, &Report::Exited { code, signal });
                }
                Ok(Some(_)) | Err(Errno::INTR) => {}
                Ok(None) => break false,
                Err(_) => break true,
            }
        };
        self.all_gone = (self.adopts_orphans || self.family.members().is_empty()) && childless;
    }
}

fn read<Order: DeserializeOwned>(orders: &mut BufReader<File>) -> Option<Order> {
    let mut line = String::new();
    orders.read_line(&mut line).ok()?;
    serde_json::from_str(&line).ok()
}

/// Trilight may be gone, and the work goes on all the same.
fn tell(reports: &mut File, report: &Report) {
    let _ = reports.write_all(&wire::line(report));
}
