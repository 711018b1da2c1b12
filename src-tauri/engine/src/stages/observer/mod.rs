//! The observer: a script that is preloaded into a Node.js or Python server and notes what the server does.
//!
//! It travels in one variable, which names a folder made for this launch. The script takes itself out of that variable
//! before the server's own code runs, and writes its notes in the folder.

mod events;
mod runtime;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use self::events::Presence;
use self::runtime::Runtime;
use crate::model::{Attempt, Observation, ObserverUse, Origin, Os, ProcessPlan};

const NODE_SCRIPT: &str = include_str!("../../../data/observer/observer.cjs");
const PYTHON_SCRIPT: &str = include_str!("../../../data/observer/sitecustomize.py");
/// The server can write to the file too.
const MOST_BYTES_READ: u64 = 1 << 20;

pub(crate) struct Observer {
    runtime: Runtime,
    folder: TempDir,
    /// The server's launch, with the observer in it.
    pub(crate) process: ProcessPlan,
}

/// A place in the observer's notes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Mark(u64);

impl Observer {
    /// `None` for a launch that the observer does not suit. Blocks.
    pub(crate) fn prepare(process: &ProcessPlan) -> Option<Self> {
        let runtime = runtime::of(process)?;
        Self::install(runtime, process).inspect_err(|fault| tracing::warn!(%fault, "no folder for the observer")).ok()
    }

    fn install(runtime: Runtime, process: &ProcessPlan) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.prefix("trilight-observer-").tempdir()?;
        // The script finds itself in the variable by its own path, in which Node.js resolves links.
        let real_folder = dunce::canonicalize(folder.path())?;
        let (name, source) = match runtime {
            Runtime::Node => ("observer.cjs", NODE_SCRIPT),
            Runtime::Python => ("sitecustomize.py", PYTHON_SCRIPT),
        };
        let script = real_folder.join(name);
        fs::write(&script, source)?;
        File::create(real_folder.join("events"))?;

        let mut process = process.clone();
        let given =
            process.env.iter().find(|variable| process.env.os().fold_name(&variable.name) == runtime.variable());
        let value = match runtime {
            Runtime::Node => node_options(&script, given.map(|given| given.value.as_str()), process.env.os()),
            Runtime::Python => python_path(&real_folder, given.map(|given| given.value.as_str()), process.env.os()),
        };
        let name = given.map_or(runtime.variable(), |given| given.name.as_str()).to_owned();
        process.env.set(name, value, Origin::Probe);
        Ok(Self { runtime, folder, process })
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark(fs::metadata(self.events_file()).map_or(0, |metadata| metadata.len()))
    }

    /// What the server began after `mark`, in the order in which each ended.
    pub(crate) fn attempts_since(&self, mark: Mark) -> Vec<Attempt> {
        events::attempts(&self.notes_since(mark))
    }

    /// If it has not, its variable may still be in the server's environment.
    pub(crate) fn has_loaded(&self) -> bool {
        events::presence(&self.notes_since(Mark::default())) != Presence::Absent
    }

    pub(crate) fn observation(&self) -> Observation {
        let notes = self.notes_since(Mark::default());
        let used = match (events::presence(&notes), self.runtime) {
            (Presence::Watching, Runtime::Node) => ObserverUse::Node,
            (Presence::Watching, Runtime::Python) => ObserverUse::Python,
            (Presence::Absent | Presence::HandedOver, _) => ObserverUse::Unsuited,
        };
        Observation::new(used, &events::attempts(&notes))
    }

    fn events_file(&self) -> PathBuf {
        self.folder.path().join("events")
    }

    fn notes_since(&self, Mark(offset): Mark) -> String {
        let mut bytes = Vec::new();
        let read = File::open(self.events_file()).and_then(|mut file| {
            file.seek(SeekFrom::Start(offset))?;
            file.take(MOST_BYTES_READ).read_to_end(&mut bytes)
        });
        if let Err(fault) = read {
            tracing::warn!(%fault, "cannot read the observer's notes");
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// This and [`python_path`] have one spelling for a variable that was unset and another for one that was set, from
/// which the script knows what to restore.
fn node_options(script: &Path, given: Option<&str>, os: Os) -> String {
    // Inside quotes Node.js takes a backslash for an escape.
    let script = script.to_string_lossy().replace(os.folder_separator(), "/");
    match given {
        None => format!("--require \"{script}\""),
        Some(given) => format!("--require=\"{script}\" {given}"),
    }
}

fn python_path(folder: &Path, given: Option<&str>, os: Os) -> String {
    let folder = folder.display();
    match given {
        None => folder.to_string(),
        Some(given) => format!("{folder}{}{}{given}", os.folder_separator(), os.path_separator()),
    }
}
