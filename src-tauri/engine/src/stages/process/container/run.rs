//! Finds `docker run` in a launch: as the command, behind `env` or `cmd /c`, or as the last command of `sh -c`.

use crate::model::names::{assignment, is_among, is_script_flag, program_name};
use crate::model::{Os, ProcessPlan};
use crate::stages::launch::quoted;

pub(super) struct Run {
    /// The words that reach the same engine with another subcommand.
    pub lead: Vec<String>,
    pub own_id_file: Option<String>,
    options_begin: Place,
}

enum Place {
    Argument(usize),
    InScript { argument: usize, offset: usize },
}

impl Run {
    pub fn find(plan: &ProcessPlan) -> Option<Self> {
        match program_name(&plan.command).as_str() {
            "cmd" if plan.args.first()?.eq_ignore_ascii_case("/c") => {
                Self::among(&plan.args[1..], |at| Some(Place::Argument(at + 1)))
            }
            "sh" | "bash" | "zsh" | "dash" => {
                let argument = plan.args.iter().position(|arg| is_script_flag(arg))? + 1;
                Self::in_script(plan.args.get(argument)?, argument)
            }
            _ => {
                let words = [std::slice::from_ref(&plan.command), &plan.args].concat();
                Self::among(&words, |at| Some(Place::Argument(at - 1)))
            }
        }
    }

    pub fn add_option(&self, args: &mut Vec<String>, name: &str, value: &str) {
        match self.options_begin {
            Place::Argument(at) => drop(args.splice(at..at, [name.to_owned(), value.to_owned()])),
            Place::InScript { argument, offset } => {
                args[argument].insert_str(offset, &format!(" {name} {}", quoted(Os::Linux, value)));
            }
        }
    }

    /// `place` says where the word of this index is in the launch.
    fn among(words: &[String], place: impl FnOnce(usize) -> Option<Place>) -> Option<Self> {
        let is_prefix = |word: &&String| program_name(word) == "env" || assignment(word).is_some();
        let prefix = words.iter().take_while(is_prefix).count();
        let (engine, args) = words[prefix..].split_first()?;
        // From WSL, `docker.exe` could not write to a Linux path.
        if !is_among(&program_name(engine), "docker podman nerdctl") || (cfg!(unix) && engine.ends_with(".exe")) {
            return None;
        }
        let (options, after_run) = split_at_run(args)?;
        let mut lead = words[..=prefix + options].to_vec();
        if assignment(&lead[0]).is_some() {
            lead.insert(0, "env".to_owned());
        }
        let own_id_file = own_id_file(&args[after_run..]).map(str::to_owned);
        Some(Self { lead, own_id_file, options_begin: place(prefix + 1 + after_run)? })
    }

    fn in_script(script: &str, argument: usize) -> Option<Self> {
        let words = shlex::split(script)?;
        // A command that may run twice cannot have an id file.
        if words.iter().any(|word| is_among(word, "do {")) {
            return None;
        }
        let start = words.iter().rposition(|word| word == "&&" || word.ends_with(';')).map_or(0, |at| at + 1);
        let start = start + usize::from(words.get(start)? == "exec");
        let mut run = Self::among(&words[start..], |at| {
            let mut ends = script.match_indices("run ").map(|(offset, _)| offset + "run".len());
            let offset =
                ends.find(|end| shlex::split(&script[..*end]).is_some_and(|head| head == words[..start + at]))?;
            Some(Place::InScript { argument, offset })
        })?;
        // What the shell would expand is not known here. A secret for the container is of no use to the engine.
        run.lead.retain(|word| assignment(word).is_none() || !word.contains(['$', '`']));
        Some(run)
    }
}

/// How many words are the engine's own options, and where the arguments of `run` begin. `None` for any other subcommand.
fn split_at_run(args: &[String]) -> Option<(usize, usize)> {
    const SWITCHES: [&str; 7] = ["-D", "--debug", "--tls", "--tlsverify", "-r", "--remote", "--syslog"];
    let mut at = 0;
    while let Some(option) = args.get(at).filter(|word| word.starts_with('-')) {
        at += if option.contains('=') || SWITCHES.contains(&option.as_str()) { 1 } else { 2 };
    }
    match args.get(at..)? {
        [run, ..] if run == "run" => Some((at, at + 1)),
        [group, run, ..] if group == "container" && run == "run" => Some((at, at + 2)),
        _ => None,
    }
}

fn own_id_file(args: &[String]) -> Option<&str> {
    args.iter().enumerate().find_map(|(at, word)| match word.as_str() {
        "--cidfile" => args.get(at + 1).map(String::as_str),
        _ => word.strip_prefix("--cidfile="),
    })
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
