//! The programs that start another, and how each one's command line is written.

use crate::model::names::is_among;
use crate::stages::command::package::Ecosystem;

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
    options: Options,
}

/// Which of a launcher's options take the next word as their value.
#[derive(Clone, Copy)]
enum Options {
    Of(Ecosystem),
    Valued(&'static str),
    ValuedExcept(&'static str),
}

const NPM: Options = Options::Of(Ecosystem::Npm);
const UV: Options = Options::Of(Ecosystem::Python);
const NODE: Options = Options::Valued("-r --require --import --loader --env-file --conditions -e --eval");
const NONE: Options = Options::Valued("");
/// Docker has far more options with a value than without, so these are the ones without.
const DOCKER: Options = Options::ValuedExcept(
    "-i -t -it -ti -d -q -P --rm --init --interactive --tty --detach --quiet --privileged --read-only --publish-all \
     --no-healthcheck",
);

impl Launcher {
    /// `program` is as [`program_name`](crate::model::names::program_name) gives it.
    pub fn of(program: &str, args: &[String]) -> Option<Self> {
        let has = |word: &str| args.iter().any(|arg| arg == word);
        let (kind, subcommand, options): (_, &[&str], _) = match program {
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
            "python" | "pythonw" | "py" => (Kind::Interpreter, &[], Options::Valued("-X -W -c")),
            "docker" | "podman" | "nerdctl" if has("run") => (Kind::Container, &["run"], DOCKER),
            "cmd" | "sh" | "bash" | "zsh" | "dash" | "fish" | "powershell" | "pwsh" => (Kind::Shell, &[], NONE),
            "env" | "exec" | "cross-env" => (Kind::Prefix, &[], Options::Valued("-u --unset -C --chdir")),
            "op" | "doppler" | "infisical" | "dotenvx" if has("run") => {
                (Kind::Prefix, &["run"], Options::Valued("--env-file --account --project -p --config -c -f"))
            }
            "wsl" => (Kind::Elsewhere, &[], Options::Valued("-d --distribution -u --user --cd")),
            _ => return None,
        };
        Some(Self { kind, subcommand, options })
    }

    pub fn takes_value(&self, option: &str) -> bool {
        match self.options {
            Options::Of(ecosystem) => ecosystem.takes_value(option),
            Options::Valued(valued) => is_among(option, valued),
            Options::ValuedExcept(switches) => !option.contains('=') && !is_among(option, switches),
        }
    }

    pub fn names_package(&self, option: &str) -> bool {
        matches!(self.options, Options::Of(ecosystem) if ecosystem.names_package(option))
    }
}
