//! What else is running on this machine. It reads names and command lines, never an environment.

use std::fs;
use std::iter::successors;

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::model::ProcessPlan;
use crate::model::names::program_name;
use crate::stages::command::{CommandLine, Ecosystem, Kind, Step, commands_in};

/// The kernel cuts a process's name to this many bytes.
const LINUX_NAME_LENGTH: usize = 15;

/// Whether a process that Trilight did not start is running this command with these arguments.
pub fn copy_is_running(plan: &ProcessPlan) -> bool {
    let wanted = forms_of(plan);
    let Some(system) = processes(ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always)) else { return false };
    let own = Pid::from_u32(std::process::id());
    // Bounded, because Windows reuses ids and so a chain of parents can be a loop.
    let is_ours = |process: &Process| {
        successors(Some(process.pid()), |pid| system.process(*pid)?.parent()).take(64).any(|pid| pid == own)
    };
    system.processes().values().any(|process| {
        let seen = essence(&read(&words_of(process)));
        wanted.iter().any(|wanted| is_same(wanted, &seen)) && !is_ours(process)
    })
}

/// Whether any process has one of these names, or is an interpreter that runs an application of that name.
pub fn application_is_running(names: &[String]) -> bool {
    let plain = |name: &str| name.to_lowercase().trim_end_matches(".exe").to_owned();
    let wanted: Vec<String> = names.iter().map(|name| plain(name)).collect();
    let Some(system) = processes(ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always)) else { return false };
    system.processes().values().any(|process| {
        let seen = plain(&process.name().to_string_lossy());
        let is_it = |name: &String| *name == seen || (seen.len() == LINUX_NAME_LENGTH && name.starts_with(&seen));
        let hosted = hosted_application(&words_of(process));
        process.status() != ProcessStatus::Zombie
            && wanted.iter().any(|name| is_it(name) || hosted.as_ref() == Some(name))
    })
}

/// code-server shows only as `node /usr/lib/code-server`, or `node …/code-server/out/node/entry`.
fn hosted_application(words: &[String]) -> Option<String> {
    let line = read(words);
    line.steps.first().filter(|step| matches!(step.kind, Kind::Interpreter | Kind::ShellScript))?;
    essence(&line).first()?.split("/out/node/").next().map(program_name)
}

fn words_of(process: &Process) -> Vec<String> {
    process.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect()
}

pub(super) fn processes(details: ProcessRefreshKind) -> Option<System> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details.without_tasks());
    Some(system)
}

/// A process that sets its title, as npm does, shows as one word.
fn read(words: &[String]) -> CommandLine {
    let mut words: Vec<_> = words.iter().filter(|word| !word.is_empty()).cloned().collect();
    if let [title] = &words[..]
        && title.starts_with("npm ")
    {
        words = title.split(' ').map(str::to_owned).collect();
    }
    words.split_first().map(|(command, args)| CommandLine::read(command, args)).unwrap_or_default()
}

/// A command line without what merely starts it: `cmd /c`, an interpreter, a package runner.
fn essence(line: &CommandLine) -> Vec<String> {
    let only_starts = |step: &Step| match step.kind {
        Kind::Shell | Kind::ShellScript | Kind::Prefix => true,
        Kind::Interpreter => step.module().is_none(),
        _ => false,
    };
    let Some(step) = line.steps.iter().find(|step| !only_starts(step)).or(line.steps.last()) else { return Vec::new() };
    match step.kind {
        Kind::Runner(runner) => {
            // npm leaves its own options, and those meant for the package, out of its title.
            let mut words = if runner.ecosystem() == Ecosystem::Npm { Vec::new() } else { step.named_packages() };
            words.extend(step.operands().iter().filter(|word| !word.starts_with('-')).flat_map(|word| word.split(' ')));
            words.into_iter().map(|word| without_version(word).to_owned()).collect()
        }
        Kind::Interpreter if step.module().is_some() => step.operands().to_vec(),
        _ => step.words(),
    }
}

fn without_version(package: &str) -> &str {
    let end = package.find("==").or_else(|| package.rfind('@').filter(|at| *at > 0));
    &package[..end.unwrap_or(package.len())]
}

fn is_same(wanted: &[String], seen: &[String]) -> bool {
    let ([program, args @ ..], [seen_program, seen_args @ ..]) = (wanted, seen) else { return false };
    let is_bare = |word: &str| !word.contains(['/', '\\']);
    let same_program = fits(program, seen_program)
        || ((is_bare(program) || is_bare(seen_program)) && program_name(program) == program_name(seen_program))
        || seen_program.ends_with(&format!("/{}", program.trim_start_matches("./")));
    same_program && args.len() == seen_args.len() && args.iter().zip(seen_args).all(|(word, seen)| fits(word, seen))
}

/// A word from a script may hold a variable; then only the path that follows it is compared.
fn fits(word: &str, seen: &str) -> bool {
    match word.rsplit_once('$') {
        Some((_, tail)) if word != seen => tail.find('/').is_none_or(|slash| seen.ends_with(&tail[slash..])),
        _ => word == seen,
    }
}

/// The essence of each command that a copy of the plan may show as.
fn forms_of(plan: &ProcessPlan) -> Vec<Vec<String>> {
    let line = CommandLine::of(plan);
    let others = line.steps.iter().flat_map(|step| &step.other_commands);
    let execs = others.filter(|other| other.steps.first().is_some_and(|step| step.program == "exec"));
    let mut forms: Vec<_> = execs.chain([&line]).map(essence).filter(|words| is_definite(words)).collect();
    if let Some((script, args)) = script_of(plan, &line) {
        forms.extend(handovers(&script, args));
    }
    forms
}

/// A program that is only a variable would match anything.
fn is_definite(words: &[String]) -> bool {
    words.first().is_some_and(|program| !program_name(program).contains('$'))
}

/// The text of the shell script that the plan runs, and its arguments.
fn script_of<'a>(plan: &ProcessPlan, line: &'a CommandLine) -> Option<(String, &'a [String])> {
    let step = line.steps.first()?;
    let is_shell = step.kind == Kind::ShellScript;
    let (file, args) = match step.operands() {
        [script, args @ ..] if is_shell => (plan.cwd.join(script), args),
        _ => (plan.program().ok()?, &step.args[..]),
    };
    fs::metadata(&file).ok().filter(|metadata| metadata.is_file() && metadata.len() < 64 * 1024)?;
    let text = fs::read_to_string(file).ok().filter(|text| is_shell || text.starts_with("#!"))?;
    Some((text, args))
}

/// The commands that a script may turn into, leaving no trace of its own name: each `exec`, and its last.
fn handovers(script: &str, args: &[String]) -> Vec<Vec<String>> {
    // Line by line, so that a stray quote in a here-document spoils no other.
    let mut commands: Vec<_> = script.replace("\\\n", " ").lines().flat_map(commands_in).collect();
    let last = commands.pop();
    commands.retain(|words| words[0] == "exec");
    commands.extend(last);
    let expand = |word: String| if word == "$@" { args.to_vec() } else { vec![word] };
    commands
        .into_iter()
        .map(|words| essence(&read(&Vec::from_iter(words.into_iter().flat_map(expand)))))
        .filter(|words| is_definite(words))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn essence_of(line: &str) -> Vec<String> {
        essence(&read(&shlex::split(line).unwrap()))
    }

    #[test]
    fn a_copy_is_known_behind_whatever_started_it() {
        for (registered, seen) in [
            ("node /srv/a.js --port 1", "/usr/bin/node /srv/a.js --port 1"),
            ("python3 -m notes", "/opt/Python.app/Python -m notes"),
            ("notes-mcp", "/usr/bin/python3.12 /home/u/.local/bin/notes-mcp"),
            ("/srv/start.sh a", "/bin/sh /srv/start.sh a"),
            ("npx -y @scope/notes@latest --dir /a", "'npm exec @scope/notes@latest /a' '' ''"),
            ("cmd /c npx -y notes", r"node.exe 'C:\nodejs\npx-cli.js' -y notes"),
            ("bash --norc -c 'cd /srv; A=1 exec node a.js 2>log'", "node a.js"),
            ("npx --registry http://localhost notes", "'npm exec notes'"),
            ("uvx notes==1.2", "/home/u/.local/bin/uv tool uvx notes==1.2"),
        ] {
            assert!(is_same(&essence_of(registered), &essence_of(seen)), "{registered} as {seen}");
        }
    }

    #[test]
    fn a_look_alike_is_no_copy() {
        for (registered, seen) in [
            ("node /srv/a.js --port 1", "node /srv/a.js --port 2"),
            ("node /srv/a/index.js", "node /srv/b/index.js"),
            ("/srv/start.sh", "vim /srv/start.sh"),
            ("node /srv/a.js", "trilight check -- node /srv/a.js"),
            ("npx -y @scope/notes", "'npm exec @other/notes'"),
            ("node /srv/a.js", ""),
        ] {
            assert!(!is_same(&essence_of(registered), &essence_of(seen)), "{registered} as {seen}");
        }
    }

    #[test]
    fn a_script_is_known_by_what_it_turns_into() {
        let wanted = handovers("#!/bin/sh\ncd /srv\nexec node \"$HERE/dist/a.js\" \"$@\"\n", &["--stdio".into()]);
        let is_copy = |seen| wanted.iter().any(|wanted| is_same(wanted, &essence_of(seen)));
        assert!(is_copy("node /srv/dist/a.js --stdio"));
        assert!(!is_copy("node /srv/dist/b.js --stdio"));
        assert!(handovers("exec \"$PROGRAM\"", &[]).is_empty());
    }

    #[test]
    fn an_application_is_known_behind_its_interpreter() {
        let hosted = |line| hosted_application(&shlex::split(line).unwrap());
        assert_eq!(hosted("/opt/lib/node /usr/lib/code-server --auth none").unwrap(), "code-server");
        assert_eq!(hosted("node /opt/code-server/out/node/entry").unwrap(), "code-server");
        assert_eq!(hosted("ls /usr/lib/code-server"), None);
    }

    #[test]
    fn an_application_is_found_by_its_name() {
        let own = std::env::current_exe().unwrap().file_name().unwrap().to_string_lossy().to_uppercase();
        assert!(application_is_running(&[own]));
        assert!(!application_is_running(&["no-such-application".into()]));
    }
}
