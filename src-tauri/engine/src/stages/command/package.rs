//! Recognises a launch that fetches its server first (`npx -y`, `uvx` and their kin), and plans its cold start.

use std::path::Path;

use super::{CommandLine, Kind};
pub(crate) use super::{Ecosystem, Runner};
use crate::model::names::is_plain_name;
use crate::model::{Endpoint, LaunchPlan, Origin, ProcessPlan};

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

impl Runner {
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
        let line = CommandLine::read(command, args);
        // A runner is itself a script: `node npx-cli.js`.
        let step = line.unwrapped().iter().find(|step| step.kind != Kind::Interpreter || step.module().is_some())?;
        let Kind::Runner(runner) = step.kind else { return None };
        let (first, args) = step.operands().split_first()?;
        let named = step.named_packages().pop().map(str::to_owned);
        let program = named.is_some().then(|| first.clone());
        let spec = named.unwrap_or_else(|| first.clone());
        let split = split_spec(&spec, runner.ecosystem());
        let from_registry = split.is_some();
        let (package, version) = split.unwrap_or((spec, None));
        Some(Self {
            runner,
            package,
            version,
            program,
            args: args.to_vec(),
            options: step.options.clone(),
            from_registry,
        })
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

/// The words of the command that really runs: see [`CommandLine::unwrapped`].
pub fn unwrapped(command: &str, args: &[String]) -> Vec<String> {
    CommandLine::read(command, args).unwrapped().first().map(super::Step::words).unwrap_or_default()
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
