//! The one reader of a command line. It follows a launch down to the server, through whatever starts it:
//! `sh -c 'cd x && exec npx -y demo'` is the steps `sh`, `exec` and `npx`. It expands no variable and opens no file.

mod launchers;
pub(crate) mod package;
pub(crate) mod proxy;
mod script;
#[cfg(test)]
mod tests;

use std::iter::once;
use std::ops::Range;

pub(crate) use self::launchers::{Ecosystem, Kind, Runner};
pub(crate) use self::script::{Place, commands_in};
use self::script::{Script, Word};
use crate::model::ProcessPlan;
use crate::model::names::{assignment, program_name};

/// No real launch nests this deep; a hostile one must not cost time.
const MOST_STEPS: usize = 12;

#[derive(Debug, Default)]
pub(crate) struct CommandLine {
    /// The outermost first. Each starts the next.
    pub steps: Vec<Step>,
    pub distance: Distance,
}

/// What lies between the registration and the server. Ordered from the most transparent.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Distance {
    #[default]
    SameEnvironment,
    SameMachine,
    OtherSystem,
}

/// One program of a launch.
#[derive(Debug)]
pub(crate) struct Step {
    pub kind: Kind,
    /// The `NAME=value` words before the program.
    pub assignments: Vec<String>,
    /// As written.
    pub program: String,
    pub args: Vec<String>,
    /// A launcher's own options, each with its value if it takes one.
    pub options: Vec<(String, Option<String>)>,
    /// Where words such as `tool run` are in `args`.
    pub subcommand: Range<usize>,
    /// Where one more option could be written into the launch.
    pub after_subcommand: Option<Place>,
    /// What a shell's line runs beside the command that serves.
    pub other_commands: Vec<CommandLine>,
    first_operand: usize,
}

impl CommandLine {
    pub fn of(process: &ProcessPlan) -> Self {
        Self::read(&process.command, &process.args)
    }

    pub fn read(command: &str, args: &[String]) -> Self {
        let placed = args.iter().enumerate().map(|(index, arg)| Word::new(arg, Some(Place::Argument(index))));
        Self::from_words(once(Word::new(command, None)).chain(placed).collect(), MOST_STEPS)
    }

    /// The steps from the first that does more than prepare the next, as `cmd /c`, `sh -c`, `env` and `op run` do.
    pub fn unwrapped(&self) -> &[Step] {
        let is_wrapper = |step: &&Step| matches!(step.kind, Kind::Shell | Kind::Prefix);
        let wrappers = self.steps.iter().take_while(is_wrapper).count();
        &self.steps[wrappers.min(self.steps.len().saturating_sub(1))..]
    }

    fn from_words(mut words: Vec<Word>, most_steps: usize) -> Self {
        let mut line = Self::default();
        for steps_left in (0..most_steps).rev() {
            let assignments = words.iter().take_while(|word| assignment(&word.text).is_some()).count();
            let (assignments, [program, args @ ..]) = words.split_at(assignments) else { break };
            let mut step = Step::new(assignments, program, args);
            let (next, distance) = step.follow(&args[step.first_operand..], steps_left);
            line.distance = line.distance.max(distance);
            line.steps.push(step);
            words = next;
        }
        line
    }
}

impl Step {
    /// As [`program_name`] gives it.
    pub fn name(&self) -> String {
        program_name(&self.program)
    }

    /// The program and its arguments.
    pub fn words(&self) -> Vec<String> {
        once(&self.program).chain(&self.args).cloned().collect()
    }

    /// A launcher's options and subcommand, as written.
    pub fn own_args(&self) -> &[String] {
        &self.args[..self.first_operand]
    }

    /// What a launcher runs (a package, script, module, image or command), followed by the arguments for that.
    pub fn operands(&self) -> &[String] {
        &self.args[self.first_operand..]
    }

    /// The value of the last of the launcher's options with this name.
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().rfind(|(option, _)| option == name)?.1.as_deref()
    }

    /// The module of `python -m` or `uv run -m`.
    pub fn module(&self) -> Option<&str> {
        let may_run_python = self.kind == Kind::Project || self.name() == "python" || self.name().starts_with("py");
        let is_module_flag = |name: &str| name == "--module" || !name.starts_with("--") && name.ends_with('m');
        let runs_module = may_run_python && self.options.iter().any(|(name, _)| is_module_flag(name));
        self.operands().first().filter(|_| runs_module).map(String::as_str)
    }

    /// The packages that a runner's options name (`--from`, `--package`), which make its operand a program.
    pub fn named_packages(&self) -> Vec<&str> {
        let Kind::Runner(runner) = self.kind else { return Vec::new() };
        let naming = self.options.iter().filter(|(name, _)| runner.ecosystem().names_package(name));
        naming.filter_map(|(_, value)| value.as_deref()).collect()
    }

    fn new(assignments: &[Word], program: &Word, words: &[Word]) -> Self {
        let texts = |words: &[Word]| -> Vec<String> { words.iter().map(|word| word.text.clone()).collect() };
        let args = texts(words);
        let read = launchers::read(&program.text, &args);
        let last_of_subcommand = words[read.subcommand.clone()].last();
        Self {
            kind: read.kind,
            assignments: texts(assignments),
            program: program.text.clone(),
            args,
            options: read.options,
            after_subcommand: last_of_subcommand.and_then(|word| word.place),
            subcommand: read.subcommand,
            other_commands: Vec::new(),
            first_operand: read.first_operand,
        }
    }

    /// The command that this step starts, if it shows one, and how far away.
    fn follow(&mut self, operands: &[Word], steps_left: usize) -> (Vec<Word>, Distance) {
        let command = if self.module().is_some() { Vec::new() } else { operands.to_vec() };
        match self.kind {
            Kind::Shell => {
                let shell = self.name();
                let Script { serving, others } = Script::read(&shell, operands);
                let only_starts = shell == "cmd" && others.is_empty() && !serving.is_empty();
                self.other_commands = others.into_iter().map(|w| CommandLine::from_words(w, steps_left)).collect();
                (serving, if only_starts { Distance::SameEnvironment } else { Distance::SameMachine })
            }
            Kind::Prefix | Kind::Project | Kind::ShellScript => (command, Distance::SameMachine),
            Kind::Interpreter if self.module().is_none() => (command, Distance::SameEnvironment),
            Kind::Wsl => (command, Distance::OtherSystem),
            Kind::Container => (runner_among(operands), Distance::OtherSystem),
            Kind::Program | Kind::Runner(_) | Kind::Interpreter => match runner_among(operands) {
                none if none.is_empty() => (none, Distance::SameEnvironment),
                runner => (runner, Distance::OtherSystem),
            },
        }
    }
}

/// An unknown wrapper, such as `ssh HOST npx …`, still shows where its command begins.
fn runner_among(words: &[Word]) -> Vec<Word> {
    let is_runner = |word: &Word| matches!(program_name(&word.text).as_str(), "npx" | "bunx" | "uvx");
    let start = words.iter().position(is_runner).filter(|start| start + 1 < words.len());
    start.map_or(Vec::new(), |start| words[start..].to_vec())
}
