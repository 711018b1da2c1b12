//! Follows a launch through launchers and scripts to the runtime of its server, and says whether the observer can be
//! loaded there and take its traces away.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::model::ProcessPlan;
use crate::model::names::{file_name, program_stem};
use crate::stages::command::{CommandLine, Distance, Ecosystem, Kind, Runner, Step, commands_in};
use crate::stages::launch::lookup::is_batch_file;

const MOST_SCRIPTS: usize = 8;
const LONGEST_SCRIPT: u64 = 64 * 1024;
/// What may follow the server's command in a script.
const CLOSING_WORDS: &[&str] = &["fi", "esac", "}", "exit", "wait", "tee"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Runtime {
    Node,
    Python,
}

impl Runtime {
    /// The one that carries the observer.
    pub fn variable(self) -> &'static str {
        match self {
            Self::Node => "NODE_OPTIONS",
            Self::Python => "PYTHONPATH",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Fit {
    Runs(Runtime),
    /// It would not be loaded.
    Barred,
    Unknown,
}

impl Fit {
    fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::Unknown { other() } else { self }
    }
}

pub(super) fn of(process: &ProcessPlan) -> Option<Runtime> {
    let mut search = Search { process, scripts_left: MOST_SCRIPTS, texts: process.args.clone() };
    let Fit::Runs(runtime) = search.command(&process.command, &process.args) else { return None };
    let lines = search.texts.iter().flat_map(|text| text.lines());
    let mut mentions = lines.filter(|line| line.contains(runtime.variable()) && !line.trim_start().starts_with('#'));
    mentions.all(|line| only_extends(line, runtime.variable())).then_some(runtime)
}

/// A line that replaces the variable would drop the observer, and one that tests it would go another way.
fn only_extends(line: &str, variable: &str) -> bool {
    let values = [format!("${variable}"), format!("${{{variable}}}"), format!("%{variable}%")];
    match line.split_once(&format!("{variable}=")) {
        Some((before, value)) => !before.contains(variable) && values.iter().any(|old| value.contains(old)),
        None => line.trim() == format!("export {variable}"),
    }
}

struct Search<'a> {
    process: &'a ProcessPlan,
    scripts_left: usize,
    /// Whatever could set a variable on the way: arguments, shell scripts and env files.
    texts: Vec<String>,
}

impl Search<'_> {
    fn command(&mut self, command: &str, args: &[String]) -> Fit {
        let line = CommandLine::read(command, args);
        let empties_environment = |step: &Step| step.kind == Kind::Prefix && step.own_args().iter().any(|a| a == "-i");
        if line.distance == Distance::OtherSystem || line.steps.iter().any(empties_environment) {
            return Fit::Barred;
        }
        for env_file in line.steps.iter().filter_map(|step| step.option("--env-file")) {
            self.texts.extend(text_of(&self.process.cwd.join(env_file)));
        }
        if line.steps.iter().any(ignores_python_path) {
            return Fit::Barred;
        }
        match line.unwrapped() {
            [] => Fit::Unknown,
            [shell, ..] if shell.kind == Kind::ShellScript => {
                let script = shell.operands().first().and_then(|file| self.read(&self.process.cwd.join(file)));
                script.map_or(Fit::Unknown, |script| self.shell_script(script))
            }
            // A version manager's shim shows nothing, and then its name has to do.
            [step, rest @ ..] => self.program(&step.program).or_else(|| by_name(step, rest.first())),
        }
    }

    fn program(&mut self, name: &str) -> Fit {
        let Some(file) = self.process.find(name) else { return Fit::Unknown };
        if file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("exe")) {
            return if is_console_script(&file) { Fit::Runs(Runtime::Python) } else { Fit::Unknown };
        }
        let Some(text) = self.read(&file) else { return Fit::Unknown };
        if is_batch_file(&file) {
            return self.batch_file(text);
        }
        let first_line = text.strip_prefix("#!").and_then(|rest| rest.lines().next()).unwrap_or_default();
        let words: Vec<String> = first_line.split_whitespace().map(str::to_owned).collect();
        let Some((interpreter, args)) = words.split_first() else { return Fit::Unknown };
        match CommandLine::read(interpreter, args).unwrapped() {
            [shell, ..] if shell.kind == Kind::ShellScript => self.shell_script(text),
            [step, ..] if ignores_python_path(step) => Fit::Barred,
            [step, ..] => by_name(step, None),
            [] => Fit::Unknown,
        }
    }

    fn shell_script(&mut self, text: String) -> Fit {
        // pip and uv begin a Python script as a shell's where the interpreter's path is long or holds a space.
        if text.lines().nth(1).is_some_and(|line| line.starts_with("'''exec'")) {
            return Fit::Runs(Runtime::Python);
        }
        let commands = commands_in(&text);
        self.texts.push(text);
        match commands.iter().rfind(|words| !CLOSING_WORDS.contains(&words[0].as_str())) {
            Some(words) => self.command(&words[0], &words[1..]),
            None => Fit::Unknown,
        }
    }

    fn batch_file(&mut self, text: String) -> Fit {
        let is_remark = |line: &str| line.starts_with("rem ") || line.starts_with("::");
        let lines = text.lines().map(|line| line.trim_start_matches(['@', ' ', '\t']).replace('"', ""));
        let mut lines = lines.rev().filter(|line| !is_remark(&line.to_lowercase()));
        let fit = lines.find_map(|line| {
            let words: Vec<String> = line.split([' ', '=']).map(str::to_owned).collect();
            let is_launcher = |at: &usize| CommandLine::read(&words[*at], &[]).steps.iter().any(is_runtime);
            let at = (0..words.len()).find(is_launcher)?;
            let line = CommandLine::read(&words[at], &words[at + 1..]);
            let step = line.steps.first()?;
            Some(if ignores_python_path(step) { Fit::Barred } else { by_name(step, None) })
        });
        self.texts.push(text);
        fit.unwrap_or(Fit::Unknown)
    }

    fn read(&mut self, file: &Path) -> Option<String> {
        self.scripts_left = self.scripts_left.checked_sub(1)?;
        text_of(file)
    }
}

fn text_of(file: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    file.is_file().then(|| File::open(file))?.ok()?.take(LONGEST_SCRIPT).read_to_end(&mut bytes).ok()?;
    (!bytes.contains(&0)).then(|| String::from_utf8_lossy(&bytes).into_owned())
}

fn is_runtime(step: &Step) -> bool {
    matches!(step.kind, Kind::Interpreter | Kind::Runner(_))
}

fn is_python(step: &Step) -> bool {
    ["python", "pythonw", "py"].contains(&step.name().as_str())
}

/// `-S` loads no `sitecustomize`; `-E` and `-I` read no variable.
fn ignores_python_path(step: &Step) -> bool {
    let bars = |option: &str| {
        let switches = option.trim_start_matches('-').split(['W', 'X', 'V', 'm', 'c']).next().unwrap_or_default();
        switches.contains(['S', 'E', 'I'])
    };
    is_python(step) && step.options.iter().any(|(option, _)| bars(option))
}

/// On Windows, pip makes a small `.exe` for each script, in the environment's `Scripts` folder.
fn is_console_script(file: &Path) -> bool {
    let has_python = |folder: &Path| folder.join("python.exe").is_file();
    let scripts = file.parent().filter(|folder| folder.ends_with("Scripts"));
    scripts.is_some_and(|folder| folder.ancestors().take(2).any(has_python))
}

/// `next` is what a project's runner starts.
fn by_name(step: &Step, next: Option<&Step>) -> Fit {
    let (node, python) = (Fit::Runs(Runtime::Node), Fit::Runs(Runtime::Python));
    let path = step.program.replace('\\', "/").to_lowercase();
    // A script may hold its interpreter in a variable, as `$NODE_BIN` or `${PYTHON:-python3}`.
    let variable = Some(file_name(&path)).filter(|name| name.starts_with('$')).unwrap_or_default();
    match (step.kind, program_stem(&step.program).as_str()) {
        (Kind::Runner(Runner::Bunx), _) => Fit::Barred,
        (Kind::Runner(runner), _) if runner.ecosystem() == Ecosystem::Npm => node,
        (Kind::Runner(_), _) => python,
        (_, "node" | "nodejs" | "tsx" | "npm" | "pnpm" | "yarn") => node,
        (Kind::Project, _) => next.map_or(Fit::Unknown, |next| by_name(next, None)).or_else(|| python),
        _ if is_python(step) || variable.contains("python") || path.ends_with(".py") => python,
        _ if variable.contains("node") || path.contains("node_modules/.bin/") && path.starts_with('$') => node,
        _ if path.contains("venv/bin/") && path.starts_with('$') => python,
        _ => Fit::Unknown,
    }
}

#[cfg(test)]
mod tests {
    use super::Runtime::{Node, Python};
    use super::*;
    use crate::model::{Environment, Os, SpawnStyle};

    fn runtime(os: Os, line: &str, files: &[(&str, &str)]) -> Option<Runtime> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            std::fs::write(folder.path().join(name), text).unwrap();
            #[cfg(unix)]
            std::fs::set_permissions(folder.path().join(name), std::os::unix::fs::PermissionsExt::from_mode(0o755))
                .unwrap();
        }
        let mut words = shlex::split(line).unwrap();
        let (command, env) = (words.remove(0), Environment::inherited(os, [("PATH", ".")]));
        of(&ProcessPlan { command, args: words, env, cwd: folder.path().into(), style: SpawnStyle::Resolving })
    }

    #[test]
    fn a_command_line_shows_its_runtime() {
        for (line, wanted) in [
            ("node server.js", Some(Node)),
            ("cmd /c npx -y demo", Some(Node)),
            ("sh -c 'cd /srv && exec node a.js'", Some(Node)),
            ("uvx demo", Some(Python)),
            ("uv run --directory /srv demo", Some(Python)),
            ("python3.12 -u -Wignore::ImportWarning -m demo -S", Some(Python)),
            ("python3 -S a.py", None),
            ("uv run python -uI a.py", None),
            ("env -i node a.js", None),
            ("env NODE_OPTIONS=--no-warnings node a.js", None),
            ("docker run -i image npx demo", None),
            ("wsl node a.js", None),
            ("bun run a.ts", None),
            ("github-mcp-server stdio", None),
        ] {
            assert_eq!(runtime(Os::Linux, line, &[]), wanted, "{line}");
        }
    }

    #[test]
    fn a_shell_script_is_followed_to_its_last_command() {
        for (script, wanted) in [
            ("cd /srv\nexec node a.js \"$@\"", Some(Node)),
            ("if true; then\n  \"$DIR/.venv/bin/python\" a.py\nfi", Some(Python)),
            ("export PYTHONPATH=\"/srv:$PYTHONPATH\"\npython3 a.py | tee log", Some(Python)),
            ("export PYTHONPATH=\"${PYTHONPATH:-/srv}\"\npython3 a.py", None),
            ("node check.js\nexec ./native", None),
            ("exec python3 -S a.py", None),
            ("while read -r line; do node answer.js; done", None),
            ("exec sh run.sh", None),
        ] {
            assert_eq!(runtime(Os::Linux, "sh run.sh", &[("run.sh", script)]), wanted, "{script}");
        }
    }

    #[test]
    fn a_batch_file_is_followed_too() {
        for (script, wanted) in [
            ("@echo off\r\nSET \"_prog=node\"\r\n\"%_prog%\" \"%dp0%\\cli.js\" %*\r\n", Some(Node)),
            ("@\"%~dp0\\venv\\python.exe\" a.py\r\n", Some(Python)),
            ("@python -I a.py\r\n", None),
            ("rem no node here\r\n\"%dp0%\\node_modules\\demo\\demo.exe\" %*\r\n", None),
        ] {
            assert_eq!(runtime(Os::Windows, "demo", &[("demo.cmd", script)]), wanted, "{script}");
        }
    }
}
