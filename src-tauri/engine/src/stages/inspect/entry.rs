//! Finds the file in which a Node.js or Python server begins: named on the command line, installed, or in the cache
//! of the runner that fetched it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::sources::{Dialect, python_module, small_text};
use crate::model::ProcessPlan;
use crate::model::files::{self, newest};
use crate::model::machine::Machine;
use crate::model::names::program_stem;
use crate::stages::command::package::{Ecosystem, PackageLaunch, unwrapped};

/// A cache with more entries than this is searched in part.
const MOST_ENTRIES: usize = 5000;

pub(super) struct Entry {
    pub file: PathBuf,
    pub dialect: Dialect,
    /// Where Python's absolute imports start.
    pub root: PathBuf,
    /// The server's own top-level package, where `root` holds other people's too.
    pub package: Option<String>,
    pub program_folders: Vec<PathBuf>,
}

impl Entry {
    fn script(file: PathBuf, dialect: Dialect) -> Self {
        let root = file.parent().map(Path::to_owned).unwrap_or_default();
        let local =
            |folder: &Path| [folder.join("node_modules/.bin"), folder.join(".venv/bin"), folder.join(".venv/Scripts")];
        let program_folders = root.ancestors().flat_map(local).collect();
        Self { file, dialect, root, package: None, program_folders }
    }

    fn module(root: &Path, dotted: &str) -> Option<Self> {
        let file = python_module(root, &format!("{dotted}.__main__")).or_else(|| python_module(root, dotted))?;
        let environment = root.ancestors().take(4).flat_map(|folder| [folder.join("bin"), folder.join("Scripts")]);
        let package = dotted.split('.').next().map(str::to_owned);
        Some(Self {
            file,
            dialect: Dialect::Python,
            root: root.to_owned(),
            package,
            program_folders: environment.collect(),
        })
    }
}

pub(super) fn find(machine: &Machine, process: &ProcessPlan) -> Option<Entry> {
    let words = unwrapped(&process.command, &process.args);
    let (command, args) = words.split_first()?;
    let after = |flag: &str| args.iter().skip_while(|arg| *arg != flag).nth(1);
    let cwd = process.cwd.join(after("--directory").map_or("", String::as_str));
    let named_script = || {
        let script = |arg: &String| Some(Entry::script(cwd.join(arg), dialect_of(arg)?)).filter(|e| e.file.is_file());
        args.iter().find_map(script)
    };
    if let Some(launch) = PackageLaunch::of(process) {
        return match launch.runner.ecosystem() {
            Ecosystem::Npm if matches!(launch.package.as_str(), "tsx" | "ts-node") => named_script(),
            Ecosystem::Npm => cached_node_package(machine, process, &launch),
            Ecosystem::Python => cached_python_package(machine, process, &launch),
        };
    }
    let program = process.find(command)?;
    let stem = program_stem(command);
    if !(stem.starts_with("python")
        || ["py", "uv", "node", "bun", "deno", "tsx", "fastmcp", "mcp"].contains(&stem.as_str()))
    {
        return installed_program(&program, &stem);
    }
    let environments = program.ancestors().nth(2).map(Path::to_owned).into_iter().chain([cwd.join(".venv")]);
    let installed: Vec<_> = environments.flat_map(|environment| site_packages(&environment)).collect();
    let own = [cwd.clone(), cwd.join("src")].into_iter().chain(process.env.get("PYTHONPATH").map(PathBuf::from));
    let roots: Vec<_> = own.chain(installed.iter().cloned()).collect();
    let module = |dotted: &str| roots.iter().find_map(|root| Entry::module(root, dotted));
    match after("-m") {
        Some(dotted) => module(dotted),
        None => named_script().or_else(|| {
            let script = args.iter().skip_while(|arg| *arg != "run").skip(1).find(|arg| !arg.starts_with('-'))?;
            module(&installed.iter().find_map(|folder| console_script(folder, script))?)
        }),
    }
}

fn dialect_of(file: &str) -> Option<Dialect> {
    match file.rsplit_once('.')?.1 {
        "js" | "mjs" | "cjs" | "ts" | "mts" => Some(Dialect::JavaScript),
        "py" => Some(Dialect::Python),
        _ => None,
    }
}

/// What npm or pip put on the PATH, or a script that is run by its `#!` line.
fn installed_program(program: &Path, name: &str) -> Option<Entry> {
    let file = dunce::canonicalize(program).ok()?;
    let folder = file.parent()?;
    let from_pip = site_packages(folder.parent()?)
        .into_iter()
        .find_map(|root| Entry::module(&root, &console_script(&root, name)?));
    from_pip.or_else(|| {
        let text = small_text(&file)?;
        let first_line = text.lines().next()?;
        if first_line.starts_with("#!") && first_line.contains("python") {
            Some(Entry::script(file.clone(), Dialect::Python))
        } else if first_line.starts_with("#!") && first_line.contains("node") {
            Some(Entry::script(file.clone(), Dialect::JavaScript))
        } else {
            // npm's .cmd shim names its script after the shim's own folder.
            let script = text
                .split('"')
                .filter_map(|part| part.strip_prefix("%dp0%\\"))
                .rfind(|part| dialect_of(part).is_some())?;
            Some(Entry::script(folder.join(script.replace('\\', "/")), Dialect::JavaScript))
        }
    })
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files::children(folder).take(MOST_ENTRIES)
}

/// The folder that one of the server's variables names, else each usual place under the user's own folders.
fn cache_folders(machine: &Machine, process: &ProcessPlan, variables: &[&str], usual: &[&str]) -> Vec<PathBuf> {
    let named = |name: &&str| process.env.get(name).map(PathBuf::from);
    if let Some(folder) = variables.iter().find_map(named) {
        return vec![folder];
    }
    let homes = ["", ".cache", ".local/share", "Library/Caches"].map(|folder| machine.home.join(folder));
    let bases = ["XDG_CACHE_HOME", "XDG_DATA_HOME", "LOCALAPPDATA", "APPDATA"].iter().filter_map(named).chain(homes);
    bases.flat_map(|base| usual.iter().map(move |folder| base.join(folder))).collect()
}

fn cached_node_package(machine: &Machine, process: &ProcessPlan, launch: &PackageLaunch) -> Option<Entry> {
    let npm = cache_folders(machine, process, &["npm_config_cache", "NPM_CONFIG_CACHE"], &[".npm", "npm-cache"]);
    let pnpm = cache_folders(machine, process, &[], &["pnpm/dlx", "pnpm-cache/dlx"]);
    let installs = npm.iter().flat_map(|cache| children(&cache.join("_npx")));
    let installs = installs.chain(pnpm.iter().flat_map(|cache| children(cache)).map(|install| install.join("pkg")));
    let manifest_in = |install: PathBuf| install.join("node_modules").join(&launch.package).join("package.json");
    let local = Some(manifest_in(process.cwd.clone())).filter(|manifest| manifest.is_file());
    let manifest = local.or_else(|| newest(installs.map(manifest_in)))?;
    let programs = serde_json::from_str::<Value>(&small_text(&manifest)?).ok()?["bin"].take();
    let name = launch.program.as_deref().or(launch.package.rsplit('/').next())?;
    let script =
        programs.as_str().or_else(|| programs.get(name).or(programs.as_object()?.values().next())?.as_str())?;
    Some(Entry::script(manifest.with_file_name(script), Dialect::JavaScript))
}

fn cached_python_package(machine: &Machine, process: &ProcessPlan, launch: &PackageLaunch) -> Option<Entry> {
    let uv = cache_folders(machine, process, &["UV_CACHE_DIR"], &["uv", "uv/cache"]);
    let archives =
        uv.iter().flat_map(|cache| children(cache)).filter(|bucket| file_name(bucket).starts_with("archive-v"));
    let tools =
        cache_folders(machine, process, &["UV_TOOL_DIR"], &["uv/tools", "pipx", "pipx/.cache", ".local/pipx/.cache"]);
    let name = launch.program.as_ref().unwrap_or(&launch.package);
    let environments = archives.chain(tools).flat_map(|folder| children(&folder));
    let programs =
        environments.flat_map(|folder| [folder.join("bin").join(name), folder.join(format!("Scripts/{name}.exe"))]);
    installed_program(&newest(programs)?, name)
}

fn file_name(path: &Path) -> std::borrow::Cow<'_, str> {
    path.file_name().unwrap_or_default().to_string_lossy()
}

fn site_packages(environment: &Path) -> Vec<PathBuf> {
    // The system's own lib folder is large, and holds no server.
    if environment == Path::new("/usr") || environment.parent().is_none() {
        return Vec::new();
    }
    let versions = children(&environment.join("lib")).filter(|folder| file_name(folder).starts_with("python"));
    versions
        .chain([environment.join("Lib")])
        .map(|lib| lib.join("site-packages"))
        .filter(|folder| folder.is_dir())
        .collect()
}

/// The module behind a program that a Python package installs.
fn console_script(site_packages: &Path, name: &str) -> Option<String> {
    children(site_packages).filter(|folder| file_name(folder).ends_with(".dist-info")).find_map(|folder| {
        let listed = small_text(&folder.join("entry_points.txt"))?;
        let (_, target) = listed.lines().filter_map(|line| line.split_once('=')).find(|(key, _)| key.trim() == name)?;
        Some(target.split(':').next()?.trim().to_owned())
    })
}
