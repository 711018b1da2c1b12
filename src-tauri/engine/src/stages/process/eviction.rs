//! Recognises a launch that clears the way for itself, such as `docker rm -f x; docker run --name x …`, and so would
//! end the copy that a client is using.
//!
//! It reads words and not syntax, so that a command counts inside `if`, `trap`, `$(…)` or `xargs` too. A wrong yes
//! only puts a probe off.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Tool;
use crate::model::ProcessPlan;
use crate::model::names::{assignment, program_stem};

const ENGINES: &[&str] = &["docker", "podman", "nerdctl", "finch", "docker-compose", "podman-compose"];
const ENDING_VERBS: &[&str] = &["rm", "remove", "stop", "kill", "restart", "down"];
const STARTING_VERBS: &[&str] = &["run", "create", "up"];
/// What follows one of these is no verb of the engine's.
const OTHER_VERBS: &[&str] = &["exec", "ps", "ls", "inspect", "build", "pull", "image", "volume", "network", "mcp"];
const REPLACING_OPTIONS: &[&str] = &["--replace", "--force-recreate"];
/// Each ends processes that it finds by a name or a port.
const KILLERS: &[&str] = &["pkill", "killall", "taskkill", "stop-process", "kill-port", "fkill"];
/// With one of these, a `kill` is likely meant for a process that the script did not start.
const FINDERS: &[&str] = &["pgrep", "pidof", "lsof", "ps", "netstat", "ss", "cat"];
const SHELL_EXTENSIONS: &[&str] = &["sh", "bash", "zsh", "cmd", "bat", "ps1"];
const PROGRAM_EXTENSIONS: &[&str] = &["js", "cjs", "mjs", "ts", "py"];
const LARGEST_SCRIPT: u64 = 64 * 1024;
const MOST_SCRIPTS: usize = 8;
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, Default, PartialEq)]
pub(crate) struct Eviction {
    /// The engine's program, with the options that say which one it is.
    engine: Vec<String>,
    /// A name that ends in `$` is the start of one whose rest is not known.
    containers: Vec<String>,
}

impl Eviction {
    /// `None` for a launch that ends nothing. Blocks.
    pub fn of(plan: &ProcessPlan) -> Option<Self> {
        let text = with_scripts(plan);
        let commands = commands_of(&text);
        let mut eviction = commands.iter().filter_map(|words| ends_container(words)).reduce(Self::joined);
        let has = |programs: &[&str]| commands.iter().flatten().any(|word| programs.contains(&&*program_stem(word)));
        let frees_port =
            commands.iter().any(|words| words.contains(&"fuser") && words.iter().any(|w| w.starts_with("-k")));
        if has(KILLERS) || frees_port || has(&["kill"]) && has(FINDERS) {
            eviction.get_or_insert_default();
        }

        let mut eviction = eviction?;
        eviction.containers.extend(commands.iter().flat_map(|words| given_names(words)).map(str::to_owned));
        let mut variables: HashMap<_, _> = plan.env.iter().map(|known| (&*known.name, &*known.value)).collect();
        variables.extend(commands.iter().flatten().filter_map(|word| assignment(word)));
        for word in eviction.containers.iter_mut().chain(&mut eviction.engine) {
            *word = expanded(word, &variables);
        }
        Some(eviction)
    }

    /// Whether the engine runs a container that the launch would end. Another client's entry may have started it.
    pub async fn has_live_container(&self, plan: &ProcessPlan) -> bool {
        let Some((engine, options)) = self.engine.split_first() else { return false };
        let Some(engine) = plan.find(engine) else { return false };
        let args = options.iter().cloned().chain(["ps", "--format", "{{.Names}}"].map(str::to_owned));
        match Tool::new(&engine, plan).run(args, "", PATIENCE).await {
            Ok(running) => running.split([',', '\n']).any(|name| self.ends(name.trim())),
            // An engine that refuses cannot end anything either, but one that is only slow can.
            Err(failure) => matches!(failure, super::ToolFailure::Timeout),
        }
    }

    fn ends(&self, running: &str) -> bool {
        self.containers.iter().any(|name| match name.strip_suffix('$') {
            Some(start) => !start.is_empty() && running.starts_with(start),
            None => !name.is_empty() && name == running,
        })
    }

    fn joined(mut self, other: Self) -> Self {
        self.containers.extend(other.containers);
        self
    }
}

fn ends_container(words: &[&str]) -> Option<Eviction> {
    let is_engine = |word: &&str| {
        let is_variable = word.starts_with(['$', '%']);
        let name = program_stem(word);
        ENGINES.contains(&&*name)
            || is_variable && ["docker", "podman", "engine", "runtime"].iter().any(|part| name.contains(part))
    };
    let words = &words[words.iter().position(is_engine)?..];
    let is_verb = |word: &&str| [ENDING_VERBS, STARTING_VERBS, OTHER_VERBS].iter().any(|verbs| verbs.contains(word));
    let (lead, [verb, rest @ ..]) = words.split_at(words.iter().position(is_verb)?) else { return None };
    let containers = if ENDING_VERBS.contains(verb) {
        rest.iter().filter(|word| !word.starts_with('-')).map(|word| (*word).to_owned()).collect()
    } else if STARTING_VERBS.contains(verb)
        && rest.iter().any(|word| REPLACING_OPTIONS.iter().any(|o| word.starts_with(o)))
    {
        Vec::new()
    } else {
        return None;
    };
    let engine = lead.iter().take_while(|word| !matches!(**word, "container" | "compose"));
    Some(Eviction { engine: engine.map(|word| (*word).to_owned()).collect(), containers })
}

/// The values of `--name`.
fn given_names<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let apart = words.windows(2).filter(|pair| pair[0] == "--name").map(|pair| pair[1]);
    apart.chain(words.iter().filter_map(|word| word.strip_prefix("--name="))).collect()
}

/// `word` with its variable filled in. It ends in `$` where the rest is not known.
fn expanded(word: &str, variables: &HashMap<&str, &str>) -> String {
    const MOST_VARIABLES: usize = 4;
    let mut word = word.to_owned();
    for _ in 0..MOST_VARIABLES {
        let Some((before, reference)) = word.split_once(['$', '%']) else { return word };
        let reference = reference.trim_start_matches('{');
        let name_ends = reference.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(reference.len());
        let (name, rest) = reference.split_at(name_ends);
        let (default, after) = match rest.strip_prefix(":-").and_then(|rest| rest.split_once('}')) {
            Some((default, after)) => (Some(default), after),
            None => (None, rest.trim_start_matches(['}', '%'])),
        };
        // `NAME=${NAME:-notes}` refers to the variable that it replaces.
        let value = variables.get(name).copied().filter(|value| default.is_none() || !value.contains(name));
        let Some(value) = value.or(default) else { break };
        word = format!("{before}{value}{after}");
    }
    word.find(['$', '%']).map_or(word.clone(), |at| format!("{}$", &word[..at]))
}

/// The words of each command, without comments. Quotes must be gone already.
fn commands_of(text: &str) -> Vec<Vec<&str>> {
    let lines = text.lines().filter(|line| !line.trim_start().starts_with('#'));
    let commands = lines.flat_map(|line| line.split([';', '&', '|', '(', ')', '`']));
    commands.map(|command| command.split_whitespace().collect()).collect()
}

/// The launch's command line, and the text of each script that it or such a script names.
fn with_scripts(plan: &ProcessPlan) -> String {
    let mut text = unquoted(&format!("{} {}\n", plan.command, plan.args.join(" ")));
    let mut files: Vec<PathBuf> = plan.program().into_iter().collect();
    files.extend(plan.args.iter().map(|arg| plan.cwd.join(arg)));
    files.extend(scripts_named_in(&text, plan, &plan.cwd));
    let (mut tried, mut scripts) = (HashSet::new(), 0);
    while let Some(file) = files.pop().filter(|_| scripts < MOST_SCRIPTS) {
        if tried.insert(file.clone())
            && let Some(script) = script_at(&file)
        {
            files.extend(scripts_named_in(&script, plan, file.parent().unwrap_or(&plan.cwd)));
            text += &script;
            scripts += 1;
        }
    }
    text
}

/// Where each word would lead if it named a script. `beside` is the folder of the script that holds `text`.
fn scripts_named_in(text: &str, plan: &ProcessPlan, beside: &Path) -> Vec<PathBuf> {
    let home = plan.env.get("HOME").or(plan.env.get("USERPROFILE")).unwrap_or_default();
    let (mut files, mut programs) = (Vec::new(), HashSet::new());
    for words in commands_of(text) {
        let program = words.iter().find(|word| assignment(word).is_none() && !matches!(**word, "exec" | "call"));
        let program = program.filter(|program| programs.insert(**program));
        files.extend(program.and_then(|program| plan.find(program)));
        for word in words.iter().filter(|word| word.contains(['/', '\\']) || is_shell_file(Path::new(word))) {
            let word = ["~", "$HOME", "${HOME}"]
                .iter()
                .find_map(|start| Some(home.to_owned() + word.strip_prefix(start)?))
                .unwrap_or((*word).to_owned());
            let name = word.trim_start_matches("%~dp0").rsplit(['/', '\\']).next().unwrap_or_default();
            files.extend([plan.cwd.join(&word), beside.join(name)]);
        }
    }
    files
}

fn is_shell_file(file: &Path) -> bool {
    file.extension().is_some_and(|extension| SHELL_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// A shell script, or a small program that starts a container by name. Any other may only offer `docker rm` as a tool.
fn script_at(file: &Path) -> Option<String> {
    fs::metadata(file).ok().filter(|metadata| metadata.is_file() && metadata.len() <= LARGEST_SCRIPT)?;
    let bytes = fs::read(file).ok()?;
    let is_program = bytes.starts_with(b"#!")
        || file.extension().is_some_and(|it| PROGRAM_EXTENSIONS.iter().any(|known| it == *known));
    let text = (is_program || is_shell_file(file)).then(|| String::from_utf8_lossy(&bytes))?;
    let shebang = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    if is_shell_file(file) || shebang.split_whitespace().any(|word| word.ends_with("sh")) {
        return Some(unquoted(&text) + "\n");
    }
    text.contains("--name").then(|| unquoted(&text).replace([',', '[', ']'], " ") + "\n")
}

fn unquoted(text: &str) -> String {
    text.replace("\r\n", "\n").replace("\\\n", " ").replace(['"', '\''], "")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Environment, Os, SpawnStyle};

    fn eviction_in(folder: &Path, line: &str) -> Option<Eviction> {
        Eviction::of(&ProcessPlan {
            command: "sh".into(),
            args: vec!["-c".into(), line.into()],
            env: Environment::inherited(Os::CURRENT, [("PATH", ""), ("BOX", "notes")]),
            cwd: folder.to_owned(),
            style: SpawnStyle::Direct,
        })
    }

    #[test]
    fn each_way_of_clearing_a_name_is_seen_with_that_name() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
        write("start.sh", "NAME=\"${NAME:-notes}\"\n. \"$(dirname \"$0\")/clear.sh\"\nexec docker run -i image\n");
        write("clear.sh", "if docker inspect $NAME; then\n  docker container rm \\\n -f \"$NAME\"\nfi\n");
        write("start.py", "run(['docker', 'rm', '-f', 'notes'])\nrun(['docker', 'run', '--name', 'notes', 'image'])\n");
        for line in [
            "docker rm -f notes >/dev/null 2>&1 || true; docker run -i --name notes image",
            "sudo /usr/bin/docker --context far stop notes && docker run image",
            "podman run --replace --name=notes -i image",
            "docker ps -aq -f name=notes | xargs docker kill; docker run --name notes image",
            "trap 'docker rm -f $BOX' EXIT; docker run image",
            "docker rm -f no$(whoami); docker run image",
            "bash start.sh",
            "python3 ./start.py",
        ] {
            let eviction = eviction_in(folder.path(), line).expect(line);
            assert!(eviction.ends("notes") && !eviction.ends("image"), "{line}: {eviction:?}");
        }
    }

    #[test]
    fn ending_processes_by_name_or_port_counts_and_ending_ones_own_child_does_not() {
        let folder = tempfile::tempdir().unwrap();
        for (line, evicts) in [
            ("pkill -f notes; exec notes", true),
            ("kill $(lsof -ti :3000); exec notes", true),
            ("fuser -k 3000/tcp; exec notes", true),
            ("docker compose down && docker compose run notes", true),
            ("notes & trap 'kill $!' EXIT; wait", false),
            ("docker run -i --rm --name notes image stop", false),
            ("docker exec -i notes rm /tmp/lock; docker image rm old", false),
            ("rm -f lock; exec notes", false),
        ] {
            assert_eq!(eviction_in(folder.path(), line).is_some(), evicts, "{line}");
        }
    }
}
