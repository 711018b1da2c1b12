//! What a launch tells recipes: the clues to its server, and that server's settings.
//!
//! Only a word that stands where a program or package does is a clue, so a folder that is named after a
//! server is never mistaken for it.

use std::path::{Path, PathBuf};

use super::clue::Clue;
use crate::model::names::program_name;
use crate::model::{LaunchPlan, ProcessPlan};
use crate::stages::command::{CommandLine, Distance, Ecosystem, Kind, Step};

/// One program of the chain.
#[derive(Debug)]
pub(super) struct Stage {
    pub clues: Vec<Clue>,
    pub args: Vec<String>,
}

pub(super) struct Launch<'a> {
    /// The outermost first.
    pub stages: Vec<Stage>,
    process: Option<&'a ProcessPlan>,
    distance: Distance,
    /// An interpreter or a package runner starts the server, so it is no shell script that could set a PATH.
    pub interpreted: bool,
    /// The client answers `roots/list`, and a server of files takes that in place of its arguments.
    pub has_root: bool,
    through_npm: bool,
}

impl<'a> Launch<'a> {
    pub fn of(plan: &'a LaunchPlan) -> Self {
        let process = plan.process();
        let line = process.map(CommandLine::of);
        let steps = line.as_ref().map_or(&[][..], |line| &line.steps);
        let mut stages: Vec<_> = steps.iter().flat_map(stages_of).collect();
        if let Some(address) = plan.remote().and_then(|remote| Clue::address(&remote.url)) {
            stages.push(Stage { clues: vec![address], args: Vec::new() });
        }
        let is_npm = |step: &Step| matches!(step.kind, Kind::Runner(runner) if runner.ecosystem() == Ecosystem::Npm);
        let launcher = steps.iter().rfind(|step| step.kind != Kind::Program);
        Self {
            stages,
            process,
            distance: line.as_ref().map_or(Distance::OtherSystem, |line| line.distance),
            interpreted: launcher.is_some_and(|step| matches!(step.kind, Kind::Runner(_) | Kind::Interpreter)),
            has_root: plan.capabilities.root.is_some(),
            through_npm: steps.iter().any(is_npm),
        }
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
}

/// The step's own program, then the package, module or image that it runs.
fn stages_of(step: &Step) -> Vec<Stage> {
    let mut clues = Vec::from_iter(Clue::package_around(&step.program));
    // Deno takes a package in place of a script.
    clues.push(if step.program.starts_with("npm:") { Clue::npm(&step.program) } else { Clue::Program(step.name()) });
    let mut stages = vec![Stage { clues, args: step.args.clone() }];
    let Some((operand, args)) = step.operands().split_first() else { return stages };
    let clues = match step.kind {
        Kind::Runner(runner) => {
            let package = if runner.ecosystem() == Ecosystem::Npm { Clue::npm } else { Clue::pypi };
            let mut clues: Vec<_> = step.named_packages().into_iter().map(package).collect();
            clues.push(if clues.is_empty() { package(operand) } else { Clue::Program(program_name(operand)) });
            clues
        }
        Kind::Container => vec![Clue::image(operand)],
        _ if step.module().is_some() => vec![Clue::module(operand)],
        _ => return stages,
    };
    stages.push(Stage { clues, args: args.to_vec() });
    stages
}
