//! The programs that start another, and how each one's arguments are written.

use std::ops::Range;

use strum::Display;

use crate::model::names::{program_name, program_stem};

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// No known launcher: the server itself, or an unknown wrapper.
    #[default]
    Program,
    /// Runs a whole command line: `sh -c`, `cmd /c`.
    Shell,
    /// A shell that runs a file.
    ShellScript,
    /// Runs a command with a changed environment: `env`, `op run`.
    Prefix,
    /// Runs a command among the packages of the project in its folder: `uv run`.
    Project,
    /// Runs a script or a module.
    Interpreter,
    /// Fetches a package and runs it.
    Runner(Runner),
    /// Runs an image.
    Container,
    Wsl,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Display)]
pub enum Runner {
    /// Also `npm exec`.
    #[strum(to_string = "npx")]
    Npx,
    #[strum(to_string = "bunx")]
    Bunx,
    #[strum(to_string = "pnpm dlx")]
    PnpmDlx,
    #[strum(to_string = "yarn dlx")]
    YarnDlx,
    /// Also `uv tool run`.
    #[strum(to_string = "uvx")]
    Uvx,
    #[strum(to_string = "pipx run")]
    Pipx,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ecosystem {
    Npm,
    Python,
}

impl Runner {
    pub fn ecosystem(self) -> Ecosystem {
        if matches!(self, Self::Uvx | Self::Pipx) { Ecosystem::Python } else { Ecosystem::Npm }
    }
}

impl Ecosystem {
    /// Whether this option names the package, which makes the operand a program in it.
    pub fn names_package(self, option: &str) -> bool {
        match self {
            Self::Npm => matches!(option, "-p" | "--package"),
            Self::Python => matches!(option, "--from" | "--spec"),
        }
    }
}

#[rustfmt::skip]
const NPM_VALUE_OPTIONS: &[&str] = &[
    "-p", "--package", "-c", "--call", "--registry", "--cache", "--prefix", "--loglevel", "--userconfig", "-w",
    "--workspace", "--node-options", "--shell", "--script-shell", "--allow-build", "--reporter", "--dir", "-C",
];
#[rustfmt::skip]
const PYTHON_VALUE_OPTIONS: &[&str] = &[
    "--from", "--spec", "-w", "--with", "--with-editable", "--with-requirements", "-p", "--python", "--index",
    "--default-index", "-i", "--index-url", "--extra-index-url", "-f", "--find-links", "--index-strategy",
    "--keyring-provider", "-c", "--constraints", "--constraint", "-b", "--build-constraints", "--overrides",
    "--env-file", "--directory", "--project", "--cache-dir", "--config-file", "--refresh-package",
    "--reinstall-package", "-P", "--upgrade-package", "--resolution", "--prerelease", "--link-mode", "--exclude-newer",
    "--python-preference", "--python-platform", "--color", "--allow-insecure-host", "-C", "--config-setting",
    "--no-build-package", "--no-binary-package", "--torch-backend", "--pip-args", "--package", "--extra", "--group",
];

/// Docker has far more options with a value than without, so these are the ones without.
#[rustfmt::skip]
const CONTAINER_SWITCHES: &[&str] = &[
    "--rm", "--init", "--interactive", "--tty", "--detach", "--quiet", "--privileged", "--read-only", "--publish-all",
    "--no-healthcheck", "--oom-kill-disable", "--sig-proxy", "--replace", "--rmi", "--env-host", "--no-hosts",
    "--debug", "--tls", "--tlsverify", "--remote", "--syslog",
];
const CONTAINER_SWITCH_LETTERS: [char; 7] = ['i', 't', 'd', 'q', 'P', 'D', 'r'];
const SECRETS_VALUE_OPTIONS: &[&str] = &["--env-file", "--env", "--account", "--project", "-p", "--config", "-c", "-f"];
const NODE_VALUE_OPTIONS: &[&str] =
    &["-r", "--require", "--import", "--loader", "--env-file", "--conditions", "-e", "--eval"];

/// Its names, the words before its operand, what it is, and the options that take a value.
type Launcher = (&'static [&'static str], &'static [&'static str], Kind, &'static [&'static str]);

/// The first that fits counts.
const LAUNCHERS: &[Launcher] = &[
    (&["npx", "npx-cli.js"], &[], Kind::Runner(Runner::Npx), NPM_VALUE_OPTIONS),
    (&["npm", "npm-cli.js"], &["exec"], Kind::Runner(Runner::Npx), NPM_VALUE_OPTIONS),
    (&["npm", "npm-cli.js"], &["x"], Kind::Runner(Runner::Npx), NPM_VALUE_OPTIONS),
    (&["bunx"], &[], Kind::Runner(Runner::Bunx), NPM_VALUE_OPTIONS),
    (&["bun"], &["x"], Kind::Runner(Runner::Bunx), NPM_VALUE_OPTIONS),
    (&["pnpx"], &[], Kind::Runner(Runner::PnpmDlx), NPM_VALUE_OPTIONS),
    (&["pnpm", "pnpm.cjs"], &["dlx"], Kind::Runner(Runner::PnpmDlx), NPM_VALUE_OPTIONS),
    (&["yarn", "yarn.js"], &["dlx"], Kind::Runner(Runner::YarnDlx), NPM_VALUE_OPTIONS),
    (&["uvx"], &[], Kind::Runner(Runner::Uvx), PYTHON_VALUE_OPTIONS),
    (&["uv"], &["tool", "run"], Kind::Runner(Runner::Uvx), PYTHON_VALUE_OPTIONS),
    (&["uv"], &["tool", "uvx"], Kind::Runner(Runner::Uvx), PYTHON_VALUE_OPTIONS),
    (&["pipx"], &["run"], Kind::Runner(Runner::Pipx), PYTHON_VALUE_OPTIONS),
    (&["uv", "poetry", "pdm", "pipenv"], &["run"], Kind::Project, PYTHON_VALUE_OPTIONS),
    (&["pnpm", "pnpm.cjs"], &["exec"], Kind::Project, NPM_VALUE_OPTIONS),
    (&["deno", "bun"], &["run"], Kind::Interpreter, NODE_VALUE_OPTIONS),
    (&["node", "nodejs", "deno", "bun", "tsx"], &[], Kind::Interpreter, NODE_VALUE_OPTIONS),
    (&["python", "pythonw", "py"], &[], Kind::Interpreter, &["-X", "-W", "-c"]),
    (&["ruby", "perl"], &[], Kind::Interpreter, &["-I", "-e"]),
    (&["docker", "podman", "nerdctl"], &["run"], Kind::Container, &[]),
    (&["docker", "podman", "nerdctl"], &["container", "run"], Kind::Container, &[]),
    (&["sh", "bash", "zsh", "dash", "fish"], &[], Kind::ShellScript, &["--rcfile", "--init-file"]),
    (&["env", "exec", "cross-env"], &[], Kind::Prefix, &["-u", "--unset", "-C", "--chdir", "-a"]),
    (&["op", "doppler", "infisical", "dotenvx"], &["run"], Kind::Prefix, SECRETS_VALUE_OPTIONS),
    (&["wsl"], &[], Kind::Wsl, &["-d", "--distribution", "-u", "--user", "--cd", "--shell-type"]),
];

/// A program's arguments, taken apart.
#[derive(Default)]
pub(super) struct Arguments {
    pub kind: Kind,
    pub options: Vec<(String, Option<String>)>,
    pub subcommand: Range<usize>,
    pub first_operand: usize,
}

pub(super) fn read(program: &str, args: &[String]) -> Arguments {
    // A script keeps its extension, so that `env.js` is not taken for `env`.
    let stem = program_stem(program);
    let name = if program_name(program) == "python" { "python" } else { &stem };
    match name {
        "cmd" => windows_shell(&["/c"], args),
        "powershell" | "pwsh" => windows_shell(&["-command", "-c"], args),
        _ => {
            let mut named = LAUNCHERS.iter().filter(|(names, ..)| names.contains(&name));
            named.find_map(|launcher| read_as(launcher, args)).unwrap_or_default()
        }
    }
}

fn windows_shell(flags: &[&str], args: &[String]) -> Arguments {
    let (kind, first_operand) = match args.iter().position(|arg| flags.contains(&arg.to_lowercase().as_str())) {
        Some(flag) => (Kind::Shell, flag + 1),
        None => (Kind::ShellScript, args.len()),
    };
    Arguments { kind, first_operand, ..Arguments::default() }
}

/// `None` if the launcher's subcommand is not there.
fn read_as(&(_, subcommand, kind, valued): &Launcher, args: &[String]) -> Option<Arguments> {
    let mut read = Arguments { kind, ..Arguments::default() };
    let mut awaited = subcommand;
    let mut at = 0;
    while let Some(word) = args.get(at) {
        if word == "--" {
            at += 1;
            break;
        } else if let Some((name, value)) = word.split_once('=').filter(|_| word.starts_with('-')) {
            read.options.push((name.to_owned(), Some(value.to_owned())));
        } else if word.starts_with('-') {
            let value = args.get(at + 1).filter(|next| valued.contains(&word.as_str()) || takes(kind, word, next));
            at += usize::from(value.is_some());
            read.options.push((word.clone(), value.cloned()));
        } else if awaited.first() == Some(&word.as_str()) {
            let start = if awaited == subcommand { at } else { read.subcommand.start };
            read.subcommand = start..at + 1;
            awaited = &awaited[1..];
        } else {
            break;
        }
        at += 1;
    }
    if kind == Kind::ShellScript && read.options.iter().any(|(name, _)| letters(name).contains('c')) {
        read.kind = Kind::Shell;
    }
    // With its code on the command line, an interpreter has no script.
    let is_code = |name: &str| matches!(name, "-c" | "-e" | "--eval") && valued.contains(&name);
    let has_code = kind == Kind::Interpreter && read.options.iter().any(|(name, _)| is_code(name));
    read.first_operand = if has_code { args.len() } else { at };
    awaited.is_empty().then_some(read)
}

/// Whether `next` is the value of `option`, for the launchers where no list can say.
fn takes(kind: Kind, option: &str, next: &str) -> bool {
    match kind {
        Kind::ShellScript => letters(option).ends_with(['o', 'O']),
        Kind::Container if option.starts_with("--") => !CONTAINER_SWITCHES.contains(&option) && !next.starts_with("--"),
        Kind::Container => letters(option).trim_start_matches(CONTAINER_SWITCH_LETTERS).len() == 1,
        _ => false,
    }
}

/// The short options in a word such as `-lc`.
fn letters(option: &str) -> &str {
    option.strip_prefix('-').filter(|rest| !rest.starts_with('-')).unwrap_or_default()
}
