//! Finds the `docker run` of a launch, where this machine's engine runs it and an option can be added.

use crate::model::names::assignment;
use crate::model::{Os, ProcessPlan};
use crate::stages::command::{CommandLine, Kind, Place, Step};
use crate::stages::launch::quoted;

pub(super) struct Run {
    /// The words that reach the same engine with another subcommand.
    pub lead: Vec<String>,
    pub own_id_file: Option<String>,
    after_run: Place,
}

impl Run {
    pub fn find(plan: &ProcessPlan) -> Option<Self> {
        let line = CommandLine::of(plan);
        let run = line.unwrapped().first().filter(|step| step.kind == Kind::Container)?;
        // From WSL, `docker.exe` could not write to a Linux path.
        if cfg!(unix) && run.program.ends_with(".exe") {
            return None;
        }
        let wrappers = &line.steps[..line.steps.len() - line.unwrapped().len()];
        let mut lead: Vec<_> = wrappers.iter().chain([run]).flat_map(lead_of).collect();
        if wrappers.iter().any(|step| step.kind == Kind::Shell) {
            // What the shell would expand is not known here. A secret for the container is of no use to the engine.
            lead.retain(|word| assignment(word).is_none() || !word.contains(['$', '`']));
        }
        if assignment(lead.first()?).is_some() {
            lead.insert(0, "env".to_owned());
        }
        let own_id_file = run.option("--cidfile").map(str::to_owned);
        Some(Self { lead, own_id_file, after_run: run.after_subcommand? })
    }

    pub fn add_option(&self, args: &mut Vec<String>, name: &str, value: &str) {
        match self.after_run {
            Place::Argument(at) => drop(args.splice(at + 1..at + 1, [name.to_owned(), value.to_owned()])),
            Place::InScript { argument, offset } => {
                args[argument].insert_str(offset, &format!(" {name} {}", quoted(Os::Linux, value)));
            }
        }
    }
}

/// The words of a step that may choose the engine. A secret manager is left out, since it could prompt.
fn lead_of(step: &Step) -> Vec<String> {
    let own_args = match step.kind {
        Kind::Container => &step.args[..step.subcommand.start],
        _ if step.name() == "env" => step.own_args(),
        _ => return step.assignments.clone(),
    };
    [&step.assignments, std::slice::from_ref(&step.program), own_args].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Environment, SpawnStyle};

    /// The command that reaches the engine, and the arguments with an id file. Words are parted by `|`.
    fn tracked(launch: &str) -> Option<(String, String)> {
        let mut words = launch.split('|').map(str::to_owned);
        let plan = ProcessPlan {
            command: words.next().unwrap(),
            args: words.collect(),
            env: Environment::inherited(Os::CURRENT, [("PATH", "")]),
            cwd: "/".into(),
            style: SpawnStyle::Direct,
        };
        let (run, mut args) = (Run::find(&plan)?, plan.args.clone());
        run.add_option(&mut args, "--cidfile", "a b");
        Some((run.lead.join(" "), args.join("|")))
    }

    #[test]
    fn the_id_file_follows_run_wherever_that_stands() {
        for (launch, lead, args) in [
            ("docker|run|-i|image", "docker", "run|--cidfile|a b|-i|image"),
            (
                "podman|--context|run|-D|container|run|image",
                "podman --context run -D",
                "--context|run|-D|container|run|--cidfile|a b|image",
            ),
            ("cmd|/C|docker|run|image", "docker", "/C|docker|run|--cidfile|a b|image"),
            ("/usr/bin/env|A=1|docker|run|image", "/usr/bin/env A=1 docker", "A=1|docker|run|--cidfile|a b|image"),
            ("sh|-c|docker run -i image", "docker", "-c|docker run --cidfile 'a b' -i image"),
            (
                "bash|-lc|echo 'docker run x' >&2 && A=1 KEY=$B docker run -v \"$PWD:/w\" image",
                "env A=1 docker",
                "-lc|echo 'docker run x' >&2 && A=1 KEY=$B docker run --cidfile 'a b' -v \"$PWD:/w\" image",
            ),
            ("op|run|--|docker|run|image", "docker", "run|--|docker|run|--cidfile|a b|image"),
            ("sh|-c|docker rm x;docker run image", "docker", "-c|docker rm x;docker run --cidfile 'a b' image"),
            ("zsh|-c|. ./vars; exec docker run image", "docker", "-c|. ./vars; exec docker run --cidfile 'a b' image"),
        ] {
            assert_eq!(tracked(launch), Some((lead.into(), args.into())), "{launch}");
        }
    }

    #[test]
    fn any_other_launch_is_left_as_it_is() {
        for launch in [
            "docker|exec|-i|box|run",
            "docker|mcp|gateway|run",
            "docker|compose|run|web",
            "docker|--context",
            "cmd|/c",
            "env",
            "ssh|far|docker|run|image",
            "wsl|docker|run|image",
            "cmd|/c|docker run image",
            "sh|-c",
            "sh|-c|ssh far docker run image",
            "sh|-c|ssh far exec docker run image",
            "sh|-c|ssh far 'cd x && docker run image'",
            "sh|-c|sudo docker run image",
            "sh|-c|while true; do\ncd x && docker run image\ndone",
            "sh|-c|docker run 'image",
        ] {
            assert_eq!(tracked(launch), None, "{launch}");
        }
    }
}
