//! The processes under one guardian. Linux lists each process's children; elsewhere the whole table is read.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Instant;

use parking_lot::Mutex;
use rustix::process::Pid;
use sysinfo::{Process, ProcessRefreshKind, ProcessStatus};

use crate::stages::process::activity::Activity;
use crate::stages::process::running::processes;

static KERNEL_LISTS_CHILDREN: LazyLock<bool> = LazyLock::new(|| Path::new("/proc/thread-self/children").exists());

pub struct Family {
    guardian: Pid,
    /// `None` where the kernel lists children.
    table: Option<Table>,
}

impl Family {
    pub(super) fn of(guardian: Pid) -> Self {
        Self { guardian, table: (!*KERNEL_LISTS_CHILDREN).then(Table::new) }
    }

    pub(super) fn members(&self) -> Vec<Pid> {
        if let Some(table) = &self.table {
            return table.map(self.guardian, |process| to_pid(process.pid())).into_iter().flatten().collect();
        }
        let mut members = children(self.guardian);
        let mut next = 0;
        while let Some(member) = members.get(next) {
            members.extend(children(*member));
            next += 1;
        }
        members
    }

    pub(super) fn names(&self) -> Vec<String> {
        if let Some(table) = &self.table {
            return table.map(self.guardian, |process| process.name().to_string_lossy().into_owned());
        }
        self.members().into_iter().filter_map(name).collect()
    }

    pub fn wants_cpu(&self) -> bool {
        if let Some(table) = &self.table {
            let cpu_time = || table.map(self.guardian, Process::accumulated_cpu_time).iter().sum();
            return table.activity.is_busy(Instant::now(), cpu_time);
        }
        self.members().into_iter().flat_map(threads).any(|thread| state(&thread) == Some('R'))
    }

    pub fn memory_bytes(&self) -> Option<u64> {
        let total = match &self.table {
            Some(table) => table.map(self.guardian, Process::memory).iter().sum(),
            None => self.members().into_iter().filter_map(resident_bytes).sum(),
        };
        (total > 0).then_some(total)
    }
}

fn folder(process: Pid) -> PathBuf {
    PathBuf::from(format!("/proc/{process}"))
}

fn threads(process: Pid) -> impl Iterator<Item = PathBuf> {
    crate::model::files::children(&folder(process).join("task"))
}

fn children(process: Pid) -> Vec<Pid> {
    let lists: String =
        threads(process).filter_map(|thread| fs::read_to_string(thread.join("children")).ok()).collect();
    lists.split_whitespace().filter_map(|pid| Pid::from_raw(pid.parse().ok()?)).collect()
}

fn state(thread: &Path) -> Option<char> {
    let stat = fs::read(thread.join("stat")).ok()?;
    // The name before it is in brackets, and may itself hold any byte.
    stat.rsplit(|byte| *byte == b')').next()?.get(1).copied().map(char::from)
}

/// The program's file, since some name their main thread instead. `None` for one that has ended.
fn name(process: Pid) -> Option<String> {
    let folder = folder(process);
    state(&folder).filter(|state| !matches!(state, 'Z' | 'X'))?;
    let given = fs::read_to_string(folder.join("comm")).map(|name| name.trim_end().to_owned()).ok();
    let file = || Some(fs::read_link(folder.join("exe")).ok()?.file_name()?.to_string_lossy().into_owned());
    given.filter(|name| !name.contains("MainThread")).or_else(file)
}

fn resident_bytes(process: Pid) -> Option<u64> {
    let pages: u64 = fs::read_to_string(folder(process).join("statm")).ok()?.split(' ').nth(1)?.parse().ok()?;
    // SAFETY: it takes and returns plain numbers.
    let page_size = unsafe { libc::sysconf(libc::_SC_PAGESIZE) };
    Some(pages * u64::try_from(page_size).ok()?)
}

struct Table {
    /// Each member ever seen, with its start time: a daemon loses both its parent and its group.
    known: Mutex<HashSet<(sysinfo::Pid, u64)>>,
    activity: Activity,
}

impl Table {
    fn new() -> Self {
        Self { known: Mutex::default(), activity: Activity::new(Instant::now()) }
    }

    fn map<T>(&self, guardian: Pid, read: impl Fn(&Process) -> T) -> Vec<T> {
        let Some(system) = processes(ProcessRefreshKind::nothing().with_cpu().with_memory()) else { return Vec::new() };
        let mut known = self.known.lock();
        let identity = |process: &Process| (process.pid(), process.start_time());
        let is_living = |process: &&Process| process.status() != ProcessStatus::Zombie;
        let mut others: Vec<&Process> = system.processes().values().filter(is_living).collect();
        others.retain(|process| to_pid(process.pid()) != Some(guardian));
        let mut members: Vec<&Process> = Vec::new();
        loop {
            let belongs = |process: &mut &Process| {
                known.contains(&identity(process))
                    || process.parent().and_then(to_pid) == Some(guardian)
                    || members.iter().any(|member| process.parent() == Some(member.pid()))
                    || is_in_group(process, guardian)
            };
            let found: Vec<&Process> = others.extract_if(.., belongs).collect();
            if found.is_empty() {
                break;
            }
            members.extend(found);
        }
        known.extend(members.iter().copied().map(identity));
        members.into_iter().map(read).collect()
    }
}

/// Through libc, because the kernel's own threads are in group 0, which is no valid `Pid`.
fn is_in_group(process: &Process, group: Pid) -> bool {
    // SAFETY: it takes and returns plain numbers.
    to_pid(process.pid()).is_some_and(|pid| unsafe { libc::getpgid(pid.as_raw_pid()) } == group.as_raw_pid())
}

fn to_pid(pid: sysinfo::Pid) -> Option<Pid> {
    Pid::from_raw(i32::try_from(pid.as_u32()).ok()?)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader};
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn the_table_remembers_a_member_that_has_lost_its_parent() {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "sleep 60 & echo $!; read -r _"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut parent = shell.spawn().unwrap();
        let line = BufReader::new(parent.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let sleeper = Pid::from_raw(line.parse().unwrap()).unwrap();
        let family = Family { guardian: Pid::from_child(&parent), table: Some(Table::new()) };
        assert_eq!(family.members(), [sleeper]);
        assert_eq!(Family::of(family.guardian).members(), [sleeper]);
        parent.wait().unwrap();
        assert_eq!(family.members(), [sleeper]);
        rustix::process::kill_process(sleeper, rustix::process::Signal::KILL).unwrap();
    }
}
