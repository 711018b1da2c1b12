//! Which folders count as projects, and which clients are there to read them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Entry, Layer, Survey};
use crate::model::machine::Frontend;
use crate::model::{ClientId, Os};
use crate::stages::clients::folders::{real, under};
use crate::stages::clients::rules::Reach;
use crate::stages::clients::rules_of;

/// macOS asks the user the first time that an app looks into one of these.
const PRIVATE_FOLDERS: [&str; 4] = ["Desktop", "Documents", "Downloads", "Library/Mobile Documents"];

impl Survey<'_> {
    pub(in crate::stages::clients) fn gather_projects(&mut self) {
        let mut remembered = BTreeSet::new();
        for &client in ClientId::ALL {
            self.client = client;
            let traces = (rules_of(client).traces)(self.machine);
            if self.query.client == Some(client) || traces.iter().any(|trace| trace.exists()) {
                self.installed.insert(client);
            } else {
                self.looked.extend(traces);
            }
            remembered.extend((rules_of(client).remembers)(self));
        }
        if self.query.spares_private_folders && self.machine.os == Os::MacOs {
            let private = PRIVATE_FOLDERS.map(|name| self.machine.home.join(name));
            remembered.retain(|folder| !private.iter().any(|private| folder.starts_with(private)));
        }
        let existing = remembered.iter().filter(|folder| folder.is_absolute() && folder.is_dir());
        self.projects.extend(existing.map(|folder| real(folder)));
        let cwd = real(&self.machine.cwd);
        self.named = self.query.projects.iter().map(|folder| real(&cwd.join(folder))).collect();
        // The app's own working folder is wherever the desktop put it.
        if self.machine.frontend == Frontend::Terminal {
            self.named.push(cwd.clone());
            self.current = Some(cwd);
        }
        self.projects.extend(self.named.iter().cloned());
        self.projects.remove(&self.real_home);
    }

    pub fn is_installed(&self, client: ClientId) -> bool {
        self.installed.contains(&client)
    }

    /// The real path of the folder that the user stands in.
    pub fn current_folder(&self) -> Option<&Path> {
        self.current.as_deref()
    }

    /// Lets the client's servers that belong to no project start in the current folder, if it trusts that.
    pub fn note_trust(&mut self, trusts: impl FnOnce(&mut Self, &Path) -> bool) {
        self.trusts_current = self.current.clone().is_some_and(|folder| trusts(self, &folder));
    }

    /// The current folder, unless it may be somebody else's.
    pub fn trusted_folder(&self) -> Option<&Path> {
        self.current_folder().filter(|folder| self.trusts_current || self.is_home(folder))
    }

    pub fn is_home(&self, real_folder: &Path) -> bool {
        real_folder == self.real_home
    }

    /// The folders that the client may be started in.
    pub fn launch_folders(&self) -> Vec<PathBuf> {
        self.projects.iter().cloned().collect()
    }

    /// The folders whose project files the client reads, parents first. The home folder is never one.
    pub fn project_folders(&mut self) -> Vec<PathBuf> {
        let mut folders = BTreeSet::new();
        for project in self.launch_folders() {
            let top = match self.rules().reach {
                Reach::Folder => project.clone(),
                Reach::Repository => self.repository_of(&project).unwrap_or_else(|| project.clone()),
                Reach::FileSystem => project.ancestors().last().unwrap_or(&project).to_owned(),
            };
            folders.extend(project.ancestors().take_while(|folder| folder.starts_with(&top)).map(Path::to_owned));
        }
        folders.remove(&self.real_home);
        folders.into_iter().collect()
    }

    /// The root of the Git repository that holds `folder`.
    pub fn repository_of(&mut self, folder: &Path) -> Option<PathBuf> {
        if let Some(known) = self.repositories.get(folder) {
            return known.clone();
        }
        let root = match folder.join(".git").exists() {
            true => Some(folder.to_owned()),
            false => folder.parent().and_then(|parent| self.repository_of(parent)),
        };
        self.repositories.insert(folder.to_owned(), root.clone());
        root
    }

    /// The entries of the file at `relative` in every project, none of them approved.
    pub fn in_projects(&mut self, relative: &str) -> Vec<Entry> {
        self.in_each_project(&[relative])
    }

    /// The same for several files, a project at a time.
    pub fn in_each_project(&mut self, files: &[&str]) -> Vec<Entry> {
        let mut entries = Vec::new();
        for layer in self.project_folders().iter().map(|folder| Layer::project(folder)) {
            entries.extend(files.iter().flat_map(|relative| self.in_project(relative, &layer)));
        }
        entries
    }

    /// The entries of the file at `relative` in the layer's project.
    pub fn in_project(&mut self, relative: &str, layer: &Layer) -> Vec<Entry> {
        let Some(folder) = &layer.project else { return Vec::new() };
        let path = under(folder, relative);
        if self.is_worth_watching(folder) || path.exists() {
            (self.rules().file)(self, &path, layer)
        } else {
            Vec::new()
        }
    }

    /// The entries of the project's `.mcp.json`, if the client is installed and reads that form besides its own.
    pub fn in_portable_file(&mut self, layer: &Layer) -> Vec<Entry> {
        let reads_it = self.rules().portable.is_some() && self.is_installed(self.client);
        if reads_it { self.in_project(".mcp.json", &layer.clone().from(".mcp.json").portable()) } else { Vec::new() }
    }

    /// Hundreds of remembered projects times every client's files would be too many paths to watch.
    pub fn is_worth_watching(&self, folder: &Path) -> bool {
        self.is_installed(self.client) || self.is_named(folder)
    }

    /// Whether this folder holds a project that the user named or stands in.
    pub fn is_named(&self, folder: &Path) -> bool {
        self.named.iter().any(|project| project.starts_with(folder))
    }
}
