//! Real trees of shell processes under real guardians.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use rustix::process::{Pid, test_kill_process};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, BufReader};

use super::*;
use crate::model::{Environment, Os, SpawnStyle};

const PATIENCE: Duration = Duration::from_secs(60);

fn plan(command: &str, args: &[&str]) -> ProcessPlan {
    ProcessPlan {
        command: command.into(),
        args: args.iter().map(|arg| (*arg).into()).collect(),
        env: Environment::inherited(Os::CURRENT, [("PATH", "/usr/bin:/bin")]),
        cwd: "/".into(),
        style: SpawnStyle::Direct,
    }
}

/// Written by a process of its own: a file that this one had open while another test forked could not be run.
fn install(file: &Path, content: &str) -> String {
    let status =
        std::process::Command::new("/bin/sh").args(["-c", "printf %b \"$1\" >\"$0\""]).arg(file).arg(content).status();
    assert!(status.unwrap().success());
    fs::set_permissions(file, fs::Permissions::from_mode(0o755)).unwrap();
    file.display().to_string()
}

/// Starts a script, and waits for the line that it prints when it is ready.
async fn start(plan: &ProcessPlan) -> (Tree, Pipes, String) {
    let (tree, mut pipes) = spawn(plan).await.unwrap();
    let mut line = String::new();
    BufReader::new(&mut pipes.stdout).read_line(&mut line).await.unwrap();
    (tree, pipes, line.trim().to_owned())
}

async fn shell(script: &str) -> (Tree, Pipes, String) {
    start(&plan("sh", &["-c", script])).await
}

fn is_alive(pid: &str) -> bool {
    test_kill_process(Pid::from_raw(pid.parse().unwrap()).unwrap()).is_ok()
}

async fn until(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
}

#[tokio::test]
async fn the_exit_is_told_as_often_as_asked() {
    let (mut tree, ..) = shell("echo; exit 7").await;
    for _ in 0..2 {
        assert_eq!(tree.exited().await, Exit { code: Some(7), signal: None });
    }
    assert!(tree.end(PATIENCE).await.left_behind.is_empty());
}

#[tokio::test]
async fn a_process_that_outlives_the_server_is_named_and_ended() {
    let (tree, pipes, sleeper) = shell("sleep 600 & echo $!; read -r _").await;
    drop(pipes);
    assert_eq!(tree.end(PATIENCE).await.left_behind, ["sleep"]);
    assert!(!is_alive(&sleeper));
}

#[tokio::test]
async fn neither_a_helper_that_follows_nor_a_server_that_obeys_sigterm_is_left_behind() {
    let (tree, pipes, _) = shell("sleep 0.1 & echo").await;
    drop(pipes);
    assert!(tree.end(PATIENCE).await.left_behind.is_empty());
    let (tree, ..) = shell("echo; exec sleep 600").await;
    assert!(tree.end(Duration::ZERO).await.left_behind.is_empty());
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn dropping_the_tree_ends_even_a_daemon_that_ignores_sigterm() {
    let (tree, _pipes, daemon) = shell("(setsid sh -c 'trap \"\" TERM; echo $$; exec sleep 600' &); sleep 600").await;
    let (_bystander, _its_pipes, bystander) = shell("echo $$; exec sleep 600").await;
    drop(tree);
    until("the daemon ended", || !is_alive(&daemon)).await;
    assert!(is_alive(&bystander));
}

#[tokio::test]
async fn a_server_whose_guardian_is_killed_ends_too() {
    let (mut tree, mut pipes, guardian) = shell("echo $PPID; exec sleep 600").await;
    let guardian = Pid::from_raw(guardian.parse().unwrap()).unwrap();
    rustix::process::kill_process(guardian, rustix::process::Signal::KILL).unwrap();
    assert_eq!(tree.exited().await.signal, Some(libc::SIGKILL));
    tokio::time::timeout(PATIENCE, pipes.stdout.read_to_end(&mut Vec::new())).await.unwrap().unwrap();
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn the_server_inherits_three_descriptors_and_no_more() {
    let (_tree, _pipes, pid) = shell("echo $$; read -r _").await;
    assert_eq!(fs::read_dir(format!("/proc/{pid}/fd")).unwrap().count(), 3);
}

#[tokio::test]
async fn the_meter_tells_work_from_waiting() {
    let (busy, _pipes, _) = shell("(echo; while :; do :; done) & wait").await;
    let meter = busy.meter();
    until("seen working", || meter.wants_cpu()).await;
    assert!(meter.memory_bytes().unwrap() > 0);
    drop(busy);
    assert!(!meter.wants_cpu());
    let (idle, _pipes, _) = shell("echo; read -r _").await;
    until("seen waiting", || !idle.meter().wants_cpu()).await;
}

#[tokio::test]
async fn what_cannot_start_says_why() {
    let folder = tempfile::tempdir().unwrap();
    let foreign = install(&folder.path().join("foreign"), "MZ\\0\\0");
    assert_eq!(spawn(&plan(&foreign, &[])).await.err(), Some(Unstartable::NotExecutable(foreign.into())));
    let nowhere = ProcessPlan { cwd: "/no/such/folder".into(), ..plan("sh", &[]) };
    assert_eq!(spawn(&nowhere).await.err(), Some(Unstartable::MissingFolder(nowhere.cwd.clone())));
    assert!(matches!(spawn(&plan("sh", &["a\0b"])).await, Err(Unstartable::Refused(_))));
}

#[tokio::test]
async fn a_script_needs_no_interpreter_line_and_a_shell_keeps_arguments_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let script = install(&folder.path().join("plain"), "echo \"$1 $2\"\n");
    assert_eq!(start(&plan(&script, &["a", "b"])).await.2, "a b");
    let line = ProcessPlan { style: SpawnStyle::Shell, ..plan(&format!("{script} first"), &["$(id)"]) };
    assert_eq!(start(&line).await.2, "first $(id)");
}

#[tokio::test]
async fn a_container_is_removed_from_the_engine_that_ran_it() {
    let folder = tempfile::tempdir().unwrap();
    let stand_in = "#!/bin/sh\ncase $3 in\nrun) echo c0ffee >\"$5\"; echo \"$5\"; sleep 600 ;;\n*) echo \"$*\" >\"$0.log\" ;;\nesac\n";
    let docker = install(&folder.path().join("docker"), stand_in);
    let (direct, line) =
        (["--context", "far", "run", "-i", "image"], format!("cd / && '{docker}' --context far run -i image"));
    let behind_env = [&["A=1", &*docker][..], &direct].concat();
    for launch in [plan(&docker, &direct), plan("env", &behind_env), plan("sh", &["-c", &line])] {
        let (tree, _pipes, id_file) = start(&launch).await;
        drop(tree);
        let log = format!("{docker}.log");
        let logged = || fs::read_to_string(&log).unwrap_or_default();
        until("the container was removed", || logged() == "--context far rm -f c0ffee\n").await;
        assert!(!Path::new(&id_file).exists());
        fs::remove_file(log).unwrap();
    }
}

#[test]
fn a_container_that_an_existing_id_file_names_is_not_ours() {
    let folder = tempfile::tempdir().unwrap();
    let docker = install(&folder.path().join("docker"), "#!/bin/sh\n");
    let id_file = folder.path().join("live.cid");
    let plan = plan(&docker, &["run", &format!("--cidfile={}", id_file.display()), "image"]);
    assert!(container::Container::track(&plan).1.is_some());
    fs::write(id_file, "c0ffee").unwrap();
    let (args, container) = container::Container::track(&plan);
    assert!(args == plan.args && container.is_none());
}
