//! Reads a launch down to the server, through whatever starts it: `cmd /c npx -y PACKAGE`, `op run -- uvx …`.
//!
//! Only a word that stands where a program or package does is a clue, so a folder that is named after a
//! server is never mistaken for it.

use std::path::{Path, PathBuf};

use super::clue::Clue;
use super::launchers::{Kind, Launcher};
use crate::model::names::{assignment, is_script_flag, program_name};
use crate::model::{LaunchPlan, ProcessPlan};

/// No real launch nests this deep; a hostile one must not cost time.
const MOST_STAGES: usize = 12;

/// One program of the chain.
#[derive(Debug)]
pub(super) struct Stage {
    pub clues: Vec<Clue>,
    pub args: Vec<String>,
}

/// What lies between the registration and the server. Ordered from the most transparent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Distance {
    SameEnvironment,
    SameMachine,
    OtherSystem,
}

pub(super) struct CommandLine<'a> {
    /// The outermost first.
    pub stages: Vec<Stage>,
    process: Option<&'a ProcessPlan>,
    distance: Distance,
    /// An interpreter or a package runner starts the server, so it is no shell script that could set a PATH.
    pub interpreted: bool,
    through_npm: bool,
}

impl<'a> CommandLine<'a> {
    pub fn of(plan: &'a LaunchPlan) -> Self {
        let process = plan.process();
        let distance = if process.is_some() { Distance::SameEnvironment } else { Distance::OtherSystem };
        let mut line = Self { stages: Vec::new(), process, distance, interpreted: false, through_npm: false };
        if let Some(process) = process {
            let mut words = [std::slice::from_ref(&process.command), &process.args].concat();
            while !words.is_empty() && line.stages.len() < MOST_STAGES {
                words = line.read_stage(&words[0], &words[1..]);
            }
        } else if let Some(address) = plan.remote().and_then(|remote| Clue::address(&remote.url)) {
            line.stages.push(Stage { clues: vec![address], args: Vec::new() });
        }
        line
    }

    pub fn server_args(&self) -> &[String] {
        self.stages.last().map_or(&[], |stage| &stage.args)
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        flag.starts_with('-') && self.server_args().iter().any(|arg| arg == flag)
    }

    /// The value of the server's `--flag` or `VARIABLE`, unless that is empty.
    pub fn setting(&self, name: &str) -> Option<&str> {
        let value = if name.starts_with('-') {
            let args = self.server_args();
            args.iter().enumerate().rev().find_map(|(index, arg)| match arg.strip_prefix(name)? {
                "" => args.get(index + 1).map(String::as_str),
                rest => rest.strip_prefix('='),
            })
        } else {
            self.process?.env.get(name)
        };
        value.filter(|value| !value.is_empty())
    }

    /// The server's working folder, if it sees this machine's files.
    pub fn local_folder(&self) -> Option<&Path> {
        self.process.filter(|_| self.distance < Distance::OtherSystem).map(|process| process.cwd.as_path())
    }

    /// The folder of the local file that a setting names.
    pub fn folder_of(&self, setting: &str) -> Option<PathBuf> {
        self.full_path(self.setting(setting)?)?.parent().map(Path::to_owned)
    }

    /// The local files and folders that the server's arguments name.
    pub fn full_paths(&self) -> Vec<PathBuf> {
        self.server_args().iter().filter_map(|arg| self.full_path(arg)).map(Path::to_owned).collect()
    }

    /// Servers differ in where a relative path starts, and `cmd` may still expand a `%`.
    fn full_path<'t>(&self, text: &'t str) -> Option<&'t Path> {
        let is_final = self.distance == Distance::SameEnvironment && !text.contains('%');
        Some(Path::new(text)).filter(|path| is_final && path.is_absolute())
    }

    /// Whether the server could find `program` although the registration's PATH lacks it.
    pub fn may_supply(&self, program: &str) -> bool {
        let in_project = |cwd: &Path| cwd.ancestors().any(|up| up.join("node_modules/.bin").join(program).exists());
        self.distance > Distance::SameEnvironment || self.through_npm && self.local_folder().is_some_and(in_project)
    }

    /// Adds the stage that `program` is, and returns the command that it starts.
    fn read_stage(&mut self, program: &str, args: &[String]) -> Vec<String> {
        let name = program_name(program);
        let launcher = Launcher::of(&name, args);
        self.push(Clue::package_around(program).into_iter().chain([Clue::Program(name.clone())]).collect(), args);
        let Some(launcher) = launcher else { return self.runner_among(args) };
        if launcher.kind == Kind::Shell {
            return self.shell_command(&name, args);
        }
        let Operands { packages, is_module, rest } = Operands::read(&launcher, args);
        let Some((operand, operand_args)) = rest.split_first() else { return Vec::new() };
        self.through_npm |= launcher.kind == Kind::Npm;
        self.interpreted = matches!(launcher.kind, Kind::Npm | Kind::Pypi | Kind::Interpreter);
        self.distance = self.distance.max(match launcher.kind {
            Kind::Container | Kind::Elsewhere => Distance::OtherSystem,
            Kind::Prefix => Distance::SameMachine,
            _ => Distance::SameEnvironment,
        });
        let clues = match launcher.kind {
            Kind::Npm | Kind::Pypi => {
                let package = if launcher.kind == Kind::Npm { Clue::npm } else { Clue::pypi };
                if packages.is_empty() {
                    vec![package(operand)]
                } else {
                    packages.into_iter().map(package).chain([Clue::Program(program_name(operand))]).collect()
                }
            }
            Kind::Container => vec![Clue::image(operand)],
            _ if is_module => vec![Clue::module(operand)],
            Kind::Interpreter if operand.starts_with("npm:") => vec![Clue::npm(operand)],
            _ => return rest.to_vec(),
        };
        self.push(clues, operand_args);
        self.runner_among(operand_args)
    }

    fn push(&mut self, clues: Vec<Clue>, args: &[String]) {
        self.stages.push(Stage { clues, args: args.to_vec() });
    }

    /// An unknown wrapper, such as `ssh HOST npx …`, still shows where its command begins.
    fn runner_among(&mut self, args: &[String]) -> Vec<String> {
        let is_runner = |arg: &String| matches!(program_name(arg).as_str(), "npx" | "bunx" | "uvx");
        let Some(start) = args.iter().position(is_runner).filter(|start| start + 1 < args.len()) else {
            return Vec::new();
        };
        self.distance = Distance::OtherSystem;
        args[start..].to_vec()
    }

    /// The last command of a shell's script, which is the one that serves.
    fn shell_command(&mut self, shell: &str, args: &[String]) -> Vec<String> {
        let introduces_script = |arg: &String| match shell {
            "cmd" => arg.eq_ignore_ascii_case("/c"),
            "powershell" | "pwsh" => arg.eq_ignore_ascii_case("-command") || arg.eq_ignore_ascii_case("-c"),
            _ => is_script_flag(arg),
        };
        let words = match args.iter().position(introduces_script).map(|at| &args[at + 1..]) {
            Some([script]) if shell == "cmd" => shlex::split(&script.replace('\\', "\\\\")),
            Some([script]) => shlex::split(script),
            Some(words) => Some(words.to_vec()),
            None => None,
        };
        let words = words.unwrap_or_default();
        let ends_command = |word: &String| word == "&&" || word == "&" || word.ends_with(';');
        let last = words.iter().rposition(ends_command).map_or(0, |at| at + 1);
        if shell != "cmd" || last > 0 || words.is_empty() {
            self.distance = self.distance.max(Distance::SameMachine);
        }
        words[last..].iter().skip_while(|word| assignment(word).is_some()).cloned().collect()
    }
}

/// A launcher's arguments, its own options taken off.
struct Operands<'a> {
    packages: Vec<&'a str>,
    is_module: bool,
    rest: &'a [String],
}

impl<'a> Operands<'a> {
    fn read(launcher: &Launcher, args: &'a [String]) -> Self {
        let mut operands = Self { packages: Vec::new(), is_module: false, rest: args };
        let mut subcommand = launcher.subcommand;
        while let [word, after @ ..] = operands.rest {
            let mut rest = after;
            if word.starts_with('-') && word != "--" {
                let (option, mut value) = word.split_once('=').map_or((word.as_str(), None), |(o, v)| (o, Some(v)));
                if launcher.takes_value(word) {
                    value = after.first().map(String::as_str);
                    rest = after.get(1..).unwrap_or_default();
                }
                operands.packages.extend(value.filter(|_| launcher.names_package(option)));
                operands.is_module |= word == "-m";
            } else if subcommand.first().is_some_and(|expected| expected == word) {
                subcommand = &subcommand[1..];
            } else if word != "--" && !(launcher.kind == Kind::Prefix && assignment(word).is_some()) {
                break;
            }
            operands.rest = rest;
        }
        if !subcommand.is_empty() {
            operands.rest = &[];
        }
        operands
    }
}
