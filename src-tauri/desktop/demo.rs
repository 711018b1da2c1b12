//! `--demo`: a scratch machine whose only servers are the samples built into this program.

use std::{env, fs};

use tempfile::TempDir;
use trilight_engine::model::Origin;
use trilight_engine::model::machine::{Frontend, Machine};
use trilight_engine::serve::samples;

use crate::failure::Failure;

/// No other variable is kept, since any might lead to a client's real files.
const KEPT: &[&str] = &[
    "COMSPEC",
    "LANG",
    "LC_ALL",
    "LC_MESSAGES",
    "LD_LIBRARY_PATH",
    "PATH",
    "PATHEXT",
    "SYSTEMROOT",
    "TEMP",
    "TMP",
    "TMPDIR",
    "TRILIGHT_LANG",
];

pub struct Demo {
    pub machine: Machine,
    /// Removed when the demo ends.
    _folder: TempDir,
}

impl Demo {
    pub fn beside(real: &Machine) -> Result<Self, Failure> {
        let folder = tempfile::Builder::new().prefix("trilight-demo-").tempdir().map_err(Failure::Demo)?;
        let home = folder.path().join("home");
        fs::create_dir(&home)
            .and_then(|()| samples::write_demo_home(&home, &env::current_exe()?))
            .map_err(Failure::Demo)?;

        let mut env = real.env.clone();
        env.retain(|variable| KEPT.contains(&variable.name.to_uppercase().as_str()));
        for (name, path) in [
            ("HOME", &home),
            ("USERPROFILE", &home),
            ("TRILIGHT_HOME", &folder.path().join("data")),
            ("TRILIGHT_SYSTEM_ROOT", &folder.path().join("system")),
        ] {
            env.set(name, path.to_string_lossy(), Origin::Inherited);
        }
        Ok(Self { machine: Machine::new(env, Frontend::Desktop, None)?, _folder: folder })
    }
}
