//! Recognises a launch that fetches its server first (`npx -y`, `uvx` and their kin), and plans its cold start.

use std::path::Path;

use strum::Display;

use crate::model::names::{is_among, is_plain_name, is_script_flag, program_stem};
use crate::model::{Endpoint, LaunchPlan, Origin, ProcessPlan};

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

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PackageLaunch {
    pub runner: Runner,
    /// The name without version or extras. For a path, a URL or a repository, all of it.
    pub package: String,
    /// As written after `@` or `==`; any other Python constraint keeps its operator.
    pub version: Option<String>,
    /// The program to run, where it is named apart from the package (`--from`, `--package`, `--spec`).
    pub program: Option<String>,
    /// The server's own arguments.
    pub args: Vec<String>,
    /// The runner's own options, each with its value if it takes one.
    pub options: Vec<(String, Option<String>)>,
    /// False for a path, a URL or a repository.
    pub from_registry: bool,
}

const NPM_VALUE_OPTIONS: &str = "-p --package -c --call --registry --cache --prefix --loglevel --userconfig -w \
    --workspace --node-options --shell --script-shell --allow-build --reporter --dir -C";
const PYTHON_VALUE_OPTIONS: &str = "--from --spec -w --with --with-editable --with-requirements -p --python --index \
    --default-index -i --index-url --extra-index-url -f --find-links --index-strategy --keyring-provider -c \
    --constraints --constraint -b --build-constraints --overrides --env-file --directory --project --cache-dir \
    --config-file --refresh-package --reinstall-package -P --upgrade-package --resolution --prerelease --link-mode \
    --exclude-newer --python-preference --python-platform --color --allow-insecure-host -C --config-setting \
    --no-build-package --no-binary-package --torch-backend --pip-args --package --extra --group";

impl Ecosystem {
    /// Whether the word after this option of a runner is its value.
    pub fn takes_value(self, option: &str) -> bool {
        is_among(option, if self == Self::Npm { NPM_VALUE_OPTIONS } else { PYTHON_VALUE_OPTIONS })
    }

    /// Whether this option names the package, which makes the operand a program in it.
    pub fn names_package(self, option: &str) -> bool {
        is_among(option, if self == Self::Npm { "-p --package" } else { "--from --spec" })
    }
}

impl Runner {
    pub fn ecosystem(self) -> Ecosystem {
        if matches!(self, Self::Uvx | Self::Pipx) { Ecosystem::Python } else { Ecosystem::Npm }
    }

    /// The variables that move its caches, each with a folder name.
    fn cache_variables(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Npx => &[("npm_config_cache", "npm")],
            // bunx unpacks what it runs into the temporary folder.
            Self::Bunx => &[("BUN_INSTALL_CACHE_DIR", "bun"), ("TMPDIR", ""), ("TEMP", "")],
            Self::PnpmDlx => &[
                ("npm_config_cache_dir", "cache"),
                ("npm_config_store_dir", "store"),
                ("pnpm_config_cache_dir", "cache"),
                ("pnpm_config_store_dir", "store"),
            ],
            Self::YarnDlx => &[("YARN_GLOBAL_FOLDER", "yarn"), ("YARN_CACHE_FOLDER", "cache")],
            Self::Uvx => &[("UV_CACHE_DIR", "uv")],
            Self::Pipx => &[("PIPX_HOME", "pipx"), ("PIP_CACHE_DIR", "pip"), ("UV_CACHE_DIR", "uv")],
        }
    }
}

impl PackageLaunch {
    pub fn of(process: &ProcessPlan) -> Option<Self> {
        Self::recognise(&process.command, &process.args)
    }

    pub fn recognise(command: &str, args: &[String]) -> Option<Self> {
        let words = unwrapped(command, args);
        let (command, args) = words.split_first()?;
        let (runner, rest) = runner_of(&program_stem(command), args)?;
        let mut words = rest.iter();
        let mut options = Vec::new();
        let first = loop {
            match words.next()? {
                word if word == "--" => break words.next()?,
                word if !word.starts_with('-') => break word,
                word => options.push(match word.split_once('=') {
                    Some((name, value)) => (name.to_owned(), Some(value.to_owned())),
                    None => {
                        (word.clone(), runner.ecosystem().takes_value(word).then(|| words.next().cloned()).flatten())
                    }
                }),
            }
        };
        let named =
            options.iter().rfind(|(name, _)| runner.ecosystem().names_package(name)).and_then(|(_, v)| v.clone());
        let program = named.is_some().then(|| first.clone());
        let spec = named.unwrap_or_else(|| first.clone());
        let split = split_spec(&spec, runner.ecosystem());
        let from_registry = split.is_some();
        let (package, version) = split.unwrap_or((spec, None));
        Some(Self { runner, package, version, program, args: words.cloned().collect(), options, from_registry })
    }

    /// The value of the last of the runner's options with one of these names.
    pub fn option(&self, names: &[&str]) -> Option<&str> {
        self.options.iter().rfind(|(name, _)| names.contains(&name.as_str()))?.1.as_deref()
    }

    /// Whether a first start fetches anything.
    pub fn downloads(&self) -> bool {
        let forbidden = |name: &str| matches!(name, "--offline" | "--no-install" | "--no");
        !self.options.iter().any(|(name, _)| forbidden(name))
    }
}

/// The same launch with its runner's caches moved into `empty_dir`. `None` if it downloads nothing, or names a
/// cache on its command line, which no variable overrides.
pub fn cold_plan(plan: &LaunchPlan, empty_dir: &Path) -> Option<LaunchPlan> {
    let mut process = plan.process()?.clone();
    let launch = PackageLaunch::of(&process).filter(PackageLaunch::downloads)?;
    if launch.option(&["--cache", "--cache-dir"]).is_some() {
        return None;
    }
    for (name, folder) in launch.runner.cache_variables() {
        // npm reads its variables in any case.
        process.env.retain(|variable| !variable.name.eq_ignore_ascii_case(name));
        process.env.set(*name, empty_dir.join(folder).to_string_lossy(), Origin::Probe);
    }
    Some(LaunchPlan { endpoint: Some(Endpoint::Process(process)), ..plan.clone() })
}

/// The command line that really runs, without a `cmd /c`, `sh -c` or `env` in front of it.
pub fn unwrapped(command: &str, args: &[String]) -> Vec<String> {
    let inner = match program_stem(command).as_str() {
        "cmd" => args.iter().position(|arg| arg.eq_ignore_ascii_case("/c")).map(|at| match &args[at + 1..] {
            [line] => shlex::split(&line.replace('\\', "\\\\")).unwrap_or_default(),
            words => words.to_vec(),
        }),
        "sh" | "bash" | "zsh" | "dash" => {
            args.iter().position(|arg| is_script_flag(arg)).and_then(|at| shlex::split(args.get(at + 1)?))
        }
        "env" | "exec" => Some(args.iter().skip_while(|arg| arg.contains('=')).cloned().collect()),
        _ => None,
    };
    match inner.as_deref() {
        Some([command, args @ ..]) => unwrapped(command, args),
        _ => [command.to_owned()].into_iter().chain(args.iter().cloned()).collect(),
    }
}

fn runner_of<'a>(stem: &str, args: &'a [String]) -> Option<(Runner, &'a [String])> {
    let word = |at: usize| args.get(at).map_or("", String::as_str);
    let (runner, skipped) = match (stem, word(0), word(1)) {
        ("npx", ..) => (Runner::Npx, 0),
        ("npm", "exec" | "x", _) => (Runner::Npx, 1),
        ("node", script, _) if program_stem(script) == "npx-cli.js" => (Runner::Npx, 1),
        ("bunx", ..) => (Runner::Bunx, 0),
        ("bun", "x", _) => (Runner::Bunx, 1),
        ("pnpx", ..) => (Runner::PnpmDlx, 0),
        ("pnpm", "dlx", _) => (Runner::PnpmDlx, 1),
        ("pnpm", option, "dlx") if option.starts_with('-') => (Runner::PnpmDlx, 2),
        ("yarn", "dlx", _) => (Runner::YarnDlx, 1),
        ("uvx", ..) => (Runner::Uvx, 0),
        ("uv", "tool", "run" | "uvx") => (Runner::Uvx, 2),
        ("pipx", "run", _) => (Runner::Pipx, 1),
        _ => return None,
    };
    Some((runner, &args[skipped..]))
}

/// The name and version in a registry's specifier; `None` for anything else.
fn split_spec(spec: &str, ecosystem: Ecosystem) -> Option<(String, Option<String>)> {
    let plain = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphanumeric())
            && is_plain_name(name)
            && ![".tgz", ".gz", ".whl", ".zip", ".py"].iter().any(|extension| name.ends_with(extension))
    };
    let (name, version) = match ecosystem {
        Ecosystem::Npm => {
            let at = spec.rfind('@').filter(|at| *at > 0).unwrap_or(spec.len());
            (&spec[..at], spec.get(at + 1..).unwrap_or_default())
        }
        Ecosystem::Python => {
            let (name, rest) = spec.split_at(spec.find(['[', '@', '=', '<', '>', '~', '!', ' ']).unwrap_or(spec.len()));
            let rest = rest.split_once(']').map_or(rest, |(_, after)| after).trim();
            (name, rest.strip_prefix("==").or(rest.strip_prefix('@')).unwrap_or(rest).trim())
        }
    };
    let scoped = name.strip_prefix('@').and_then(|rest| rest.split_once('/'));
    let valid = scoped.map_or(plain(name), |(scope, name)| plain(scope) && plain(name));
    (valid && !version.contains([':', '/'])).then(|| (name.to_owned(), (!version.is_empty()).then(|| version.into())))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn recognised(line: &str) -> Option<PackageLaunch> {
        let words = shlex::split(line).unwrap();
        PackageLaunch::recognise(&words[0], &words[1..])
    }

    #[test]
    fn each_runner_is_taken_apart() {
        for (line, wanted) in [
            ("npx -y @acme/files@1.2.0 /srv -y", "npx|@acme/files|1.2.0||/srv -y"),
            ("'C:\\nodejs\\NPX.CMD' --yes @acme/files", "npx|@acme/files|||"),
            ("cmd /d /c npx -y demo@latest a", "npx|demo|latest||a"),
            ("cmd.exe /C 'npx -y demo C:\\data'", "npx|demo|||C:\\data"),
            ("bash -lc 'exec npx --registry http://localhost -p kit@2 serve x'", "npx|kit|2|serve|x"),
            ("npm exec --package=kit -- serve", "npx|kit||serve|"),
            ("env A=1 bunx --bun demo", "bunx|demo|||"),
            ("pnpm dlx demo@3 a", "pnpm dlx|demo|3||a"),
            ("uvx -p 3.12 --with mcp<2 demo[cli]==1.0 --db x", "uvx|demo|1.0||--db x"),
            ("uv tool run --from kit>=2 serve", "uvx|kit|>=2|serve|"),
            ("uvx demo@latest", "uvx|demo|latest||"),
            ("pipx run --spec kit==1 serve a", "pipx run|kit|1|serve|a"),
        ] {
            let PackageLaunch { runner, package, version, program, args, from_registry, .. } =
                recognised(line).unwrap();
            let (version, program) = (version.unwrap_or_default(), program.unwrap_or_default());
            assert_eq!(format!("{runner}|{package}|{version}|{program}|{}", args.join(" ")), wanted);
            assert!(from_registry, "{line}");
        }
    }

    #[test]
    fn paths_and_repositories_are_no_registry_names() {
        for line in ["npx ./server", "npx github:a/b", "npx a/b", "uvx --from git+https://example.test/a@v1 a"] {
            assert!(!recognised(line).unwrap().from_registry, "{line}");
        }
    }

    #[test]
    fn other_commands_are_left_alone() {
        for line in ["node server.js npx -y", "uv run server.py", "npx -y", "pnpm start", "cmd /c", "env", "npx -p"] {
            assert_eq!(recognised(line), None, "{line}");
        }
    }
}
