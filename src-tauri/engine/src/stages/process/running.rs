//! What else is running on this machine. It reads names and command lines, never an environment.

use std::fs;
use std::iter::successors;

use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System, UpdateKind};

use crate::model::ProcessPlan;
use crate::model::names::program_name;

/// They run a script, which then names the program better than they do.
const INTERPRETERS: [&str; 10] = ["sh", "bash", "dash", "zsh", "node", "bun", "python", "ruby", "perl", "env"];
/// The ways in which a package runner is written, and shows in the process table.
const RUNNERS: [&[&str]; 12] = [
    &["npx"],
    &["npx-cli"],
    &["npm", "exec"],
    &["bunx"],
    &["pnpx"],
    &["pnpm", "dlx"],
    &["yarn", "dlx"],
    &["uvx"],
    &["uv", "tool", "uvx"],
    &["uv", "tool", "run"],
    &["pipx", "run"],
    &["bun", "x"],
];
/// The kernel cuts a process's name to this many bytes.
const LINUX_NAME_LENGTH: usize = 15;

/// Whether a process that Trilight did not start is running this command with these arguments.
pub fn copy_is_running(plan: &ProcessPlan) -> bool {
    let mut wanted = vec![essence(&[std::slice::from_ref(&plan.command), &plan.args].concat())];
    wanted.extend(script_of(plan).iter().flat_map(|script| handovers(script, &plan.args)));
    let Some(system) = processes(ProcessRefreshKind::nothing().with_cmd(UpdateKind::Always)) else { return false };
    let own = Pid::from_u32(std::process::id());
    // Bounded, because Windows reuses ids and so a chain of parents can be a loop.
    let is_ours = |process: &Process| {
        successors(Some(process.pid()), |pid| system.process(*pid)?.parent()).take(64).any(|pid| pid == own)
    };
    system.processes().values().any(|process| {
        let seen = essence(&command_line(process));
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
        let hosted = hosted_application(&command_line(process));
        process.status() != ProcessStatus::Zombie
            && wanted.iter().any(|name| is_it(name) || hosted.as_ref() == Some(name))
    })
}

/// code-server shows only as `node /usr/lib/code-server`, or `node …/code-server/out/node/entry`.
fn hosted_application(words: &[String]) -> Option<String> {
    words.first().filter(|program| INTERPRETERS.contains(&program_name(program).as_str()))?;
    essence(words).first()?.split("/out/node/").next().map(program_name)
}

fn command_line(process: &Process) -> Vec<String> {
    process.cmd().iter().map(|word| word.to_string_lossy().into_owned()).collect()
}

pub(super) fn processes(details: ProcessRefreshKind) -> Option<System> {
    let mut system = System::new().ok()?;
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, details.without_tasks());
    Some(system)
}

/// A command line without what merely starts it: `cmd /c`, an interpreter, a package runner. It is split at spaces,
/// since a process that sets its title, as npm does, shows as one word.
fn essence(words: &[String]) -> Vec<String> {
    let mut words: Vec<&str> = words.iter().map(String::as_str).filter(|word| !word.is_empty()).collect();
    if let [title] = words[..]
        && title.starts_with("npm ")
    {
        words = title.split(' ').collect();
    }
    let mut rest = &words[..];
    while let [first, after @ ..] = rest {
        let program = program_name(first);
        let runner = RUNNERS.iter().find(|runner| runner[0] == program && after.starts_with(&runner[1..]));
        let (skipped, option) = match runner {
            Some(runner) => (runner.len(), '-'),
            None if program == "cmd" && after.first().is_some_and(|flag| flag.len() == 2) => (1, '/'),
            None if INTERPRETERS.contains(&program.as_str()) && !after.is_empty() => (1, '-'),
            None => break,
        };
        rest = &rest[skipped..];
        let options = rest.iter().take_while(|word| word.starts_with(option) && (option == '-' || word.len() == 2));
        rest = &rest[options.count()..];
        if runner.is_some() {
            // npm leaves its own options, and those meant for the package, out of its title.
            let operands = rest.iter().filter(|word| !word.starts_with('-'));
            return operands.flat_map(|word| word.split(' ')).map(|word| without_version(word).to_owned()).collect();
        }
    }
    rest.iter().map(|word| (*word).to_owned()).collect()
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

/// The text of the shell script that the plan runs.
fn script_of(plan: &ProcessPlan) -> Option<String> {
    let is_shell = program_name(&plan.command).ends_with("sh") && INTERPRETERS.contains(&&*program_name(&plan.command));
    let file = match plan.args.as_slice() {
        [flag, line, ..] if is_shell && flag.starts_with('-') && flag.ends_with('c') => return Some(line.clone()),
        [script, ..] if is_shell => plan.cwd.join(script),
        _ => plan.program().ok()?,
    };
    fs::metadata(&file).ok().filter(|metadata| metadata.is_file() && metadata.len() < 64 * 1024)?;
    fs::read_to_string(file).ok().filter(|text| is_shell || text.starts_with("#!"))
}

/// The commands that a script may turn into, leaving no trace of its own name: each `exec`, and its last.
fn handovers(script: &str, args: &[String]) -> Vec<Vec<String>> {
    let script = script.replace("\\\n", " ");
    let commands: Vec<&str> = script.split(['\n', ';', '&']).map(str::trim).filter(|line| !line.is_empty()).collect();
    let execs = commands.iter().filter_map(|command| command.strip_prefix("exec "));
    let expand = |word: String| if word == "$@" { args.to_vec() } else { vec![word] };
    execs
        .chain(commands.last().copied().filter(|last| !last.starts_with("exec ")))
        .filter_map(shlex::split)
        .map(|words| essence(&words.into_iter().flat_map(expand).collect::<Vec<_>>()))
        // A program that is only a variable would match anything.
        .filter(|words| words.first().is_some_and(|program| !program_name(program).contains('$')))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn essence_of(line: &str) -> Vec<String> {
        essence(&shlex::split(line).unwrap())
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
