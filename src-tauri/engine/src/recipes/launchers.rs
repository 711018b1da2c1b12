//! The programs that start another, and how each one's command line is written.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// Its first operand is an npm package.
    Npm,
    Pypi,
    /// Its first operand is a script.
    Interpreter,
    /// Its first operand is an image.
    Container,
    /// One of its arguments is a whole command line.
    Shell,
    /// Its operands are a command, run with a changed environment.
    Prefix,
    /// Its operands are a command, run on another system.
    Elsewhere,
}

pub(super) struct Launcher {
    pub kind: Kind,
    /// Words that come before the operand, as in `uv tool run`.
    pub subcommand: &'static [&'static str],
    valued: &'static [&'static str],
}

const NPM: &[&str] =
    &["-p", "--package", "--registry", "--cache", "--prefix", "--userconfig", "--loglevel", "--node-options", "--dir"];
const UV: &[&str] = &[
    "--from",
    "--spec",
    "--with",
    "-w",
    "--with-editable",
    "--with-requirements",
    "--python",
    "-p",
    "--directory",
    "--project",
    "--package",
    "--extra",
    "--group",
    "--env-file",
    "--index",
    "--default-index",
    "--index-url",
    "-i",
    "--extra-index-url",
    "--find-links",
    "-f",
    "--cache-dir",
    "--config-file",
    "--constraints",
    "-c",
    "--prerelease",
    "--exclude-newer",
    "--refresh-package",
    "--index-strategy",
    "--link-mode",
    "--color",
    "--pip-args",
];
const NODE: &[&str] = &["-r", "--require", "--import", "--loader", "--env-file", "--conditions", "-e", "--eval"];
/// Docker has far more options with a value than without, so these are the ones without.
const DOCKER_SWITCHES: &[&str] = &[
    "-i",
    "-t",
    "-it",
    "-ti",
    "-d",
    "-q",
    "-P",
    "--rm",
    "--init",
    "--interactive",
    "--tty",
    "--detach",
    "--quiet",
    "--privileged",
    "--read-only",
    "--publish-all",
    "--no-healthcheck",
];

impl Launcher {
    /// `program` is a file's name in lower case, without its extension.
    pub fn of(program: &str, args: &[String]) -> Option<Self> {
        let has = |word: &str| args.iter().any(|arg| arg == word);
        let is_python = program.strip_prefix("python").is_some_and(|version| {
            version.chars().all(|letter| letter.is_ascii_digit() || matches!(letter, '.' | 'w'))
        });
        let (kind, subcommand, valued): (_, &[&str], &[&str]) = match program {
            "npx" | "npx-cli" | "bunx" | "pnpx" => (Kind::Npm, &[], NPM),
            "pnpm" | "yarn" if has("dlx") => (Kind::Npm, &["dlx"], NPM),
            "npm" | "npm-cli" | "pnpm" if has("exec") => (Kind::Npm, &["exec"], NPM),
            "npm" | "bun" if has("x") => (Kind::Npm, &["x"], NPM),
            "uvx" => (Kind::Pypi, &[], UV),
            "uv" if has("tool") && has("run") => (Kind::Pypi, &["tool", "run"], UV),
            "pipx" if has("run") => (Kind::Pypi, &["run"], UV),
            "uv" | "poetry" | "pdm" | "pipenv" if has("run") => (Kind::Prefix, &["run"], UV),
            "deno" | "bun" if has("run") => (Kind::Interpreter, &["run"], NODE),
            "node" | "nodejs" | "deno" | "bun" | "tsx" => (Kind::Interpreter, &[], NODE),
            _ if is_python || program == "py" => (Kind::Interpreter, &[], &["-X", "-W", "-c"]),
            "docker" | "podman" | "nerdctl" if has("run") => (Kind::Container, &["run"], &[]),
            "cmd" | "sh" | "bash" | "zsh" | "dash" | "fish" | "powershell" | "pwsh" => (Kind::Shell, &[], &[]),
            "env" | "exec" | "cross-env" => (Kind::Prefix, &[], &["-u", "--unset", "-C", "--chdir"]),
            "op" | "doppler" | "infisical" | "dotenvx" if has("run") => {
                (Kind::Prefix, &["run"], &["--env-file", "--account", "--project", "-p", "--config", "-c", "-f"])
            }
            "wsl" => (Kind::Elsewhere, &[], &["-d", "--distribution", "-u", "--user", "--cd"]),
            _ => return None,
        };
        Some(Self { kind, subcommand, valued })
    }

    /// Whether the word after this option is its value.
    pub fn takes_value(&self, option: &str) -> bool {
        match self.kind {
            Kind::Container => !option.contains('=') && !DOCKER_SWITCHES.contains(&option),
            _ => self.valued.contains(&option),
        }
    }

    /// Whether this option names the package, which makes the operand a program in it.
    pub fn names_package(&self, option: &str) -> bool {
        match self.kind {
            Kind::Npm => matches!(option, "-p" | "--package"),
            Kind::Pypi => matches!(option, "--from" | "--spec"),
            _ => false,
        }
    }
}
