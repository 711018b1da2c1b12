//! A scratch machine of any operating system, for the tests of discovery and of planning.

mod bundled;
mod faults;
mod logs;
mod places;
mod quirks;
mod tools;
mod trust;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::model::i18n::Language;
use crate::model::machine::{Frontend, Machine};
use crate::model::{Environment, Inventory, LaunchPlan, Origin, Os, Query, RawFinding, Registration};
use crate::stages::launch::Planner;

pub(crate) struct Scratch {
    _folder: TempDir,
    pub root: PathBuf,
    pub project: PathBuf,
    pub machine: Machine,
}

impl Scratch {
    pub fn new() -> Self {
        Self::on(Os::CURRENT)
    }

    pub fn on(os: Os) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let [home, project, bin, system] = ["home", "shop", "bin", "system"].map(|name| root.join(name));
        let mut env = Environment::new(os);
        for (name, path) in [("HOME", &home), ("PATH", &bin), ("TRILIGHT_SYSTEM_ROOT", &system), ("SHOP", &project)] {
            fs::create_dir(path).unwrap();
            env.set(name, path.to_string_lossy(), Origin::Inherited);
        }
        Self { _folder: folder, root, project, machine: Machine::new(env, Frontend::Terminal, None).unwrap() }
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<Path>) {
        self.machine.env.set(name, value.as_ref().to_string_lossy(), Origin::Inherited);
    }

    /// `path` is under the home folder; the project is at `../shop`.
    pub fn write(&self, path: &str, content: impl ToString) -> PathBuf {
        let file = match path.strip_prefix("../") {
            Some(beside) => super::folders::under(&self.root, beside),
            None => self.machine.in_home(path),
        };
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, content.to_string()).unwrap();
        file
    }

    #[cfg(unix)]
    pub fn program(&self, path: &str, text: &str) -> PathBuf {
        use std::os::unix::fs::PermissionsExt;
        let file = self.write(path, text);
        fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
        file
    }

    /// With the project named. Every finding must have its words.
    pub fn discover(&self) -> Inventory {
        self.discover_with(Query { projects: vec![self.project.clone()], ..Query::default() })
    }

    pub fn discover_with(&self, query: Query) -> Inventory {
        let found = super::discover(&self.machine, &query);
        found.files.iter().for_each(|file| assert_worded(&file.findings));
        found.registrations.iter().for_each(|registration| assert_worded(&registration.findings));
        found
    }

    /// Each server as "client:scope:name Standing Trust" and its findings.
    pub fn summary(&self) -> Vec<String> {
        let line = |r: &Registration| {
            let start = format!(
                "{}:{}:{} {:?} {:?}",
                r.identity.client, r.identity.scope, r.identity.name, r.standing, r.trust
            );
            [start].into_iter().chain(names(&r.findings)).collect::<Vec<_>>().join(" ")
        };
        self.discover().registrations.iter().map(line).collect()
    }

    /// The last server that is listed.
    #[track_caller]
    pub fn server(&self) -> Registration {
        self.discover().registrations.pop().expect("no server")
    }

    #[track_caller]
    pub fn plan(&self) -> LaunchPlan {
        let plan = Planner::new(self.machine.clone()).plan(&self.server());
        assert_worded(&plan.findings);
        plan
    }
}

pub(crate) fn usual(entry: Value) -> Value {
    json!({ "mcpServers": { "s": entry } })
}

/// The id of each finding's message.
pub(crate) fn names(findings: &[RawFinding]) -> Vec<String> {
    let name = |finding: &RawFinding| match finding.spelled().variant {
        Some(variant) => format!("{}--{variant}", finding.code()),
        None => finding.code().to_string(),
    };
    findings.iter().map(name).collect()
}

fn assert_worded(findings: &[RawFinding]) {
    for (finding, id) in findings.iter().map(RawFinding::spelled).zip(names(findings)) {
        for language in [Language::English, Language::Japanese] {
            assert_ne!(language.text(&id), id);
            let words = format!("{:?}", language.wording(&finding));
            assert!(finding.params.values().any(|value| value.contains("{$")) || !words.contains("{$"), "{words}");
        }
    }
}
