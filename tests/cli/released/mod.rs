//! Release 0.1.0 keeps working: what it stored opens whole, and what it printed is still printed.
//! `tests/fixtures/release-0.1.0/make` says how the release itself wrote these fixtures.

mod stored;
mod surface;

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde_json::Value;

use crate::sandbox::{Sandbox, fixture, node};

fn recorded(path: &str) -> PathBuf {
    fixture("release-0.1.0").join(path)
}

/// What the release printed.
fn printed(name: &str) -> String {
    fs::read_to_string(recorded("printed").join(name)).unwrap()
}

fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|_| panic!("no JSON: {text}"))
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let copy = to.join(entry.file_name());
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &copy);
        } else {
            fs::copy(entry.path(), copy).unwrap();
        }
    }
}

/// A machine on which the release was used, and has just been replaced by the present program.
fn upgraded_machine() -> Sandbox {
    let mut sandbox = Sandbox::new();
    copy_folder(&recorded("stored/data"), &sandbox.data);
    for folder in [&sandbox.home, &sandbox.project] {
        copy_folder(&recorded("given"), folder);
        fs::copy(fixture("scripted-server.cjs"), folder.join("scripted-server.cjs")).unwrap();
    }
    fs::copy(recorded("stored/repaired-user.json"), sandbox.home.join(".claude.json")).unwrap();
    fs::copy(recorded("given/project.json"), sandbox.project.join(".mcp.json")).unwrap();

    let folders = env::split_paths(&sandbox.env["PATH"]).chain(node().parent().map(PathBuf::from));
    let path = env::join_paths(folders).unwrap().into_string().unwrap();
    sandbox.env.insert("PATH".into(), path);
    sandbox
}
