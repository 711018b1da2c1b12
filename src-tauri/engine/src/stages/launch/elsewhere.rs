//! Where version managers and installers put programs, for a command that is missing from some PATH.

use std::path::{Path, PathBuf};

use super::lookup::find_program;
use crate::model::files::children;
use crate::model::machine::Machine;
use crate::model::names::file_name;
use crate::model::{Origin, Os, SpawnStyle};
use crate::stages::ambient;

/// A variable that moves a tool's folder, the usual places of that folder, and where the programs are inside it.
/// `*` stands for each installed version, newest first, and `~` for the home folder.
type Tool = (&'static str, &'static [&'static str], &'static [&'static str]);

const UNIX: &[Tool] = &[
    ("XDG_BIN_HOME", &["~/.local/bin", "~/bin"], &[""]),
    ("UV_TOOL_BIN_DIR", &[], &[""]),
    ("HOMEBREW_PREFIX", &["/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew", "~/.linuxbrew"], &["bin"]),
    ("VOLTA_HOME", &["~/.volta"], &["bin"]),
    ("MISE_DATA_DIR", &["~/.local/share/mise"], &["shims", "installs/*/*/bin", "installs/*/*"]),
    ("ASDF_DATA_DIR", &["~/.asdf"], &["installs/*/*/bin", "shims"]),
    (
        "FNM_DIR",
        &["~/.local/share/fnm", "~/.fnm", "~/Library/Application Support/fnm"],
        &["aliases/default/bin", "node-versions/*/installation/bin"],
    ),
    ("NVM_DIR", &["~/.nvm", "~/.config/nvm"], &["versions/node/*/bin"]),
    ("PYENV_ROOT", &["~/.pyenv"], &["shims", "versions/*/bin"]),
    ("UV_TOOL_DIR", &["~/.local/share/uv/tools", "~/.local/share/uv/python", "~/Library/Python"], &["*/bin"]),
    ("CARGO_HOME", &["~/.cargo"], &["bin"]),
    ("BUN_INSTALL", &["~/.bun"], &["bin"]),
    ("DENO_INSTALL", &["~/.deno"], &["bin"]),
    ("GOPATH", &["~/go"], &["bin"]),
    ("PNPM_HOME", &["~/.local/share/pnpm", "~/Library/pnpm"], &[""]),
    ("NPM_CONFIG_PREFIX", &["~/.npm-global"], &["bin"]),
    ("", &["~/.nodebrew/current", "~/.nix-profile", "~/.docker", "~/.orbstack", "/opt/local", "/snap"], &["bin"]),
    ("", &["~/.nodenv/shims", "~/.anyenv/envs/*/shims", "~/.dotnet/tools"], &[""]),
];

const WINDOWS: &[Tool] = &[
    ("UV_TOOL_BIN_DIR", &["~/.local/bin"], &[""]),
    ("", &["~/AppData/Roaming/npm", "C:/Program Files/nodejs"], &[""]),
    ("NVM_SYMLINK", &["C:/nvm4w/nodejs"], &[""]),
    ("VOLTA_HOME", &["~/AppData/Local/Volta", "C:/Program Files/Volta"], &["bin", ""]),
    ("MISE_DATA_DIR", &["~/AppData/Local/mise"], &["shims"]),
    ("FNM_DIR", &["~/AppData/Roaming/fnm"], &["aliases/default", "node-versions/*/installation"]),
    ("NVM_HOME", &["~/AppData/Local/nvm", "~/AppData/Roaming/nvm"], &["*"]),
    ("PYENV_ROOT", &["~/.pyenv/pyenv-win"], &["shims"]),
    ("", &["~/AppData/Local/Programs/Python/*", "~/AppData/Roaming/Python/*"], &["", "Scripts"]),
    ("SCOOP", &["~/scoop"], &["shims"]),
    ("CARGO_HOME", &["~/.cargo"], &["bin"]),
    ("BUN_INSTALL", &["~/.bun", "~/.deno", "~/go"], &["bin"]),
    ("PNPM_HOME", &["~/AppData/Local/pnpm"], &[""]),
    ("", &["~/AppData/Local/Microsoft/WinGet/Links", "C:/Program Files/Docker/Docker/resources/bin"], &[""]),
];

/// The programs named `command`: the terminal's own first, then those in the usual install folders. Each path will
/// still be there in the next terminal. Only the last part of a path is looked for.
pub fn installed_elsewhere(machine: &Machine, command: &str) -> Vec<PathBuf> {
    let name = file_name(command);
    let mut env = ambient::terminal_environment(machine);
    let mut folders: Vec<_> =
        env.search_path().into_iter().filter(|folder| folder.is_absolute()).map(lasting).collect();
    for (variable, places, insides) in if machine.os == Os::Windows { WINDOWS } else { UNIX } {
        let moved = env.get(variable).map(PathBuf::from).filter(|folder| folder.is_absolute());
        for root in moved.into_iter().chain(places.iter().flat_map(|place| resolve(machine, place))) {
            folders.extend(insides.iter().flat_map(|inside| matching(&root, inside)));
        }
    }
    let mut programs = Vec::new();
    for folder in folders.into_iter().filter(|folder| !name.is_empty() && folder.is_dir()) {
        env.set("PATH", folder.to_string_lossy(), Origin::Probe);
        let found = find_program(name, &env, &folder, SpawnStyle::Resolving).ok().or_else(|| script_in(&folder, name));
        programs.extend(found.filter(|program| program.starts_with(&folder) && !programs.contains(program)));
    }
    programs
}

/// A script counts as installed even when its interpreter is in another folder.
fn script_in(folder: &Path, name: &str) -> Option<PathBuf> {
    let script = folder.join(name);
    #[cfg(unix)]
    let is_runnable = script.is_file() && rustix::fs::access(&script, rustix::fs::Access::EXEC_OK).is_ok();
    #[cfg(not(unix))]
    let is_runnable = false;
    is_runnable.then_some(script)
}

/// fnm gives each terminal a link of its own, which is gone with that terminal.
fn lasting(folder: PathBuf) -> PathBuf {
    let is_passing = folder.components().any(|part| part.as_os_str() == "fnm_multishells");
    if is_passing { dunce::canonicalize(&folder).unwrap_or_default() } else { folder }
}

fn resolve(machine: &Machine, place: &str) -> Vec<PathBuf> {
    match place.strip_prefix("~/") {
        Some(relative) => matching(&machine.home, relative),
        None if machine.os == Os::Windows => vec![machine.system_path(&place.replace('/', "\\"))],
        None => vec![machine.system_path(place)],
    }
}

fn matching(root: &Path, pattern: &str) -> Vec<PathBuf> {
    pattern.split('/').filter(|part| !part.is_empty()).fold(vec![root.to_owned()], |folders, part| match part {
        "*" => folders.iter().flat_map(|folder| newest_first(folder)).collect(),
        _ => folders.iter().map(|folder| folder.join(part)).collect(),
    })
}

fn newest_first(folder: &Path) -> Vec<PathBuf> {
    let mut versions: Vec<_> = children(folder).collect();
    versions.sort_by_cached_key(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let numbers: Vec<u64> =
            name.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect();
        (std::cmp::Reverse(numbers), name)
    });
    versions
}
