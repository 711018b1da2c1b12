//! Published servers at pinned versions, installed once into the cache that all test runs share.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::sandbox::node;

const UV: &str = "uv==0.13.8";

/// An entry that runs the first program of the npm package `spec`, such as `name@1.2.3`.
pub fn npm(spec: &str, args: &[&str]) -> Value {
    let package = npm_package(spec);
    let manifest: Value = serde_json::from_slice(&fs::read(package.join("package.json")).unwrap()).unwrap();
    let script = manifest["bin"].as_object().and_then(|programs| programs.values().next()).unwrap_or(&manifest["bin"]);
    let script = package.join(script.as_str().unwrap());
    json!({ "command": node(), "args": ([&[script.to_str().unwrap()], args].concat()) })
}

/// The folder of the npm package `spec`, inside a `node_modules`.
pub fn npm_package(spec: &str) -> PathBuf {
    let folder = installed("npm", spec, |folder| {
        let flags = ["--prefix", ".", "--ignore-scripts", "--no-audit", "--no-fund"];
        run(Command::new("npm").arg("install").args(flags).arg(spec).current_dir(folder));
    });
    folder.join("node_modules").join(spec.rsplit_once('@').expect("a pinned version").0)
}

/// An entry that runs `program` from an environment with these requirements, such as `name==1.2 mcp<2`.
/// They may begin with the Python to use, such as `python3.12`.
pub fn pypi(requirements: &str, program: &str, args: &[&str]) -> Value {
    let folder = installed("pypi", requirements, |folder| {
        let uv = uv_folder().join("uv");
        let in_folder = |args: &[&str]| {
            run(Command::new(&uv).args(args).current_dir(folder).env("UV_CACHE_DIR", cache().join("uv-cache")));
        };
        let named = requirements.split_once(' ').filter(|(first, _)| first.starts_with("python3."));
        let (python, requirements) = named.unwrap_or(("python3", requirements));
        in_folder(&["venv", "--allow-existing", "--no-project", "--python", python, "."]);
        in_folder(&[vec!["pip", "install", "--python", "."], requirements.split(' ').collect()].concat());
    });
    json!({ "command": folder.join("bin").join(program), "args": args })
}

/// The folder that holds `uv` and `uvx`.
pub fn uv_folder() -> PathBuf {
    let install = |folder: &Path| {
        run(Command::new("python3").args(["-m", "pip", "install", "--target", ".", UV]).current_dir(folder));
    };
    installed("tool", UV, install).join("bin")
}

pub fn cache() -> PathBuf {
    let default = || env::home_dir().unwrap().join(".cache/trilight-dev");
    env::var_os("TRILIGHT_CACHE").map_or_else(default, PathBuf::from).join("published")
}

/// The lock keeps out other tests and other runs. The mark comes last, so that a broken-off install is redone.
fn installed(kind: &str, spec: &str, install: impl FnOnce(&Path)) -> PathBuf {
    let name = format!("{kind}-{}", spec.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.' && c != '-', "_"));
    let folder = cache().join(&name);
    fs::create_dir_all(cache()).unwrap();
    let lock = File::create(cache().join(format!("{name}.lock"))).unwrap();
    lock.lock().unwrap();
    if !folder.join(".done").exists() {
        if folder.exists() {
            fs::remove_dir_all(&folder).unwrap();
        }
        fs::create_dir(&folder).unwrap();
        install(&folder);
        File::create(folder.join(".done")).unwrap();
    }
    folder
}

fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}
