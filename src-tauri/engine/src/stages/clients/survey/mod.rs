//! One pass over the clients' files: what has been read, which projects there are, and what was found.

mod check_file;
mod decode;
mod entry;
mod file;
mod inclusions;
mod limits;
mod plugin;
mod precedence;
mod projects;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::folders::real;
use super::rules::Client;
use super::rules_of;
use crate::model::cause::ConfigSyntax;
use crate::model::machine::Machine;
use crate::model::{Cause, ClientId, ConfigFile, Format, Inventory, Query, RawFinding, Registration, Source, Standing};
use crate::stages::config::{self, Document, Wanted};
pub(crate) use entry::{Entry, Layer, strings, text_map};
pub(crate) use plugin::UsualFile;

pub(crate) struct Survey<'a> {
    pub machine: &'a Machine,
    query: &'a Query,
    /// The client being read.
    client: ClientId,
    real_home: PathBuf,
    projects: BTreeSet<PathBuf>,
    /// The projects that the user named or stands in.
    named: Vec<PathBuf>,
    /// The project that the user stands in.
    current: Option<PathBuf>,
    /// The client being read has been told to trust that project.
    trusts_current: bool,
    repositories: HashMap<PathBuf, Option<PathBuf>>,
    installed: BTreeSet<ClientId>,
    documents: HashMap<PathBuf, Option<Rc<Document>>>,
    looked: HashSet<PathBuf>,
    files: Vec<ConfigFile>,
    /// Where each client's files are in `files`.
    file_places: HashMap<(ClientId, PathBuf), usize>,
    /// Where the findings about each line and entry of a file are among that file's.
    finding_places: HashMap<(usize, Option<u32>, Option<String>), Vec<usize>>,
    registrations: Vec<Registration>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(machine: &'a Machine, query: &'a Query) -> Self {
        Self {
            machine,
            query,
            client: ClientId::default(),
            real_home: real(&machine.home),
            projects: BTreeSet::new(),
            named: Vec::new(),
            current: None,
            trusts_current: false,
            repositories: HashMap::new(),
            installed: BTreeSet::new(),
            documents: HashMap::new(),
            looked: HashSet::new(),
            files: Vec::new(),
            file_places: HashMap::new(),
            finding_places: HashMap::new(),
            registrations: Vec::new(),
        }
    }

    fn rules(&self) -> &'static Client {
        rules_of(self.client)
    }

    pub(super) fn visit(&mut self, client: ClientId) {
        (self.client, self.trusts_current) = (client, false);
        let entries = (self.rules().entries)(self);
        self.register(entries, false);
    }

    /// The entries of the user's usual file, then those of the projects' files.
    pub fn usual_entries(&mut self) -> Vec<Entry> {
        let rules = self.rules();
        let mut entries = (rules.file)(self, &(rules.usual_file)(self.machine), &Layer::user());
        entries.extend(self.in_each_project(rules.project_files));
        entries
    }

    /// A file that the user pointed at, which makes it their own.
    pub(super) fn named_file(&mut self, client: ClientId, file: &Path, ad_hoc: bool) {
        (self.client, self.trusts_current) = (client, false);
        let path = real(&self.machine.cwd.join(file));
        if self.files.iter().any(|known| known.client == client && real(&known.path) == path) {
            return;
        }
        let mut layer = Layer::user().from(path.display().to_string());
        layer.portable = path.ends_with(".mcp.json") || path.ends_with("mcp-config.json");
        let mut entries = (self.rules().file)(self, &path, &layer);
        if self.document(&path, self.rules().own.format).is_none() {
            let finding = self.about(&path, RawFinding::error(ConfigSyntax::Absent));
            self.report(&path, [finding]);
        }
        for entry in &mut entries {
            entry.context.folder = workspace_of(&path).filter(|folder| *folder != self.real_home);
        }
        self.register(entries, ad_hoc);
    }

    pub(super) fn finish(mut self) -> Inventory {
        self.apply_check_files();
        let mut looked: Vec<_> = self.looked.into_iter().collect();
        looked.sort_unstable_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        Inventory { files: self.files, registrations: self.registrations, looked }
    }

    fn register(&mut self, entries: Vec<Entry>, ad_hoc: bool) {
        let entries = self.settle_clashes(entries);
        let mut found: Vec<_> = entries.into_iter().filter_map(|entry| self.decode(entry, ad_hoc)).collect();
        self.void_files(&mut found);
        self.refuse_names(&mut found);
        // Where two files give one identity, the entry in use keeps it, and with it its history.
        let mut taken = HashSet::new();
        let (active, idle): (Vec<_>, Vec<_>) = found.iter_mut().rev().partition(|r| r.standing == Standing::Active);
        for Registration { identity, source, .. } in active.into_iter().chain(idle) {
            if !taken.insert(identity.clone()) {
                let place = |source: &Source| format!("{}#{}", source.path.display(), source.pointer.join("/"));
                identity.origin = source.as_ref().map(place);
            }
        }
        self.registrations.append(&mut found);
    }

    /// A file as written, whatever its flaws. It is not listed.
    pub fn document(&mut self, path: &Path, format: Format) -> Option<Rc<Document>> {
        self.document_parts(path, format, |_| true)
    }

    /// As [`Self::document`]. Whoever reads a file first decides which parts are kept.
    pub fn document_parts(&mut self, path: &Path, format: Format, wanted: Wanted) -> Option<Rc<Document>> {
        if let Some(known) = self.documents.get(path) {
            return known.clone();
        }
        let document = match self.overlay_for(path) {
            Some(bytes) => Some(config::parse(bytes, format, wanted)),
            None => config::read_parts(path, format, wanted),
        }
        .map(Rc::new);
        self.looked.insert(path.to_owned());
        if document.is_some() && path.is_symlink() {
            self.looked.insert(real(path));
        }
        self.documents.insert(path.to_owned(), document.clone());
        document
    }

    /// Has `path` read as this JSON, which is held in a variable and in no file.
    pub fn stand_in(&mut self, path: &Path, json: &str) {
        self.documents.insert(path.to_owned(), Some(Rc::new(config::parse(json.as_bytes(), Format::Json, |_| true))));
    }

    /// A JSON file of settings. An absent one reads as null.
    pub fn settings(&mut self, path: &Path) -> Rc<Document> {
        self.document(path, Format::Json).unwrap_or_default()
    }

    pub fn text(&mut self, path: &Path) -> Option<String> {
        self.looked.insert(path.to_owned());
        config::read_text(path)
    }

    /// What a folder holds, in order.
    pub fn children(&mut self, folder: &Path) -> Vec<PathBuf> {
        self.looked.insert(folder.to_owned());
        let mut children: Vec<_> = crate::model::files::children(folder).collect();
        children.sort();
        children
    }

    fn overlay_for(&self, path: &Path) -> Option<&'a [u8]> {
        let (replaced, bytes) = self.query.overlay.as_ref()?;
        (replaced == path || real(replaced) == real(path)).then_some(bytes)
    }

    /// Lists a file under the client being read.
    pub fn report(&mut self, path: &Path, findings: impl IntoIterator<Item = RawFinding>) {
        let place = self.place_of(path);
        let known = &mut self.files[place].findings;
        for finding in findings {
            let key = (place, finding.place.line, finding.place.entry.clone());
            let alike = self.finding_places.entry(key).or_default();
            if alike.iter().all(|at| known[*at] != finding) {
                alike.push(known.len());
                known.push(finding);
            }
        }
    }

    fn place_of(&mut self, path: &Path) -> usize {
        let client = self.client;
        *self.file_places.entry((client, path.to_owned())).or_insert_with(|| {
            self.files.push(ConfigFile { path: path.to_owned(), client, scope: None, findings: Vec::new() });
            self.files.len() - 1
        })
    }

    /// `finding`, as one of this client's about the file at `path`.
    pub fn about(&self, path: &Path, mut finding: RawFinding) -> RawFinding {
        finding.place.file = Some(self.machine.abbreviate(path));
        finding.client(self.client)
    }

    /// Keeps an entry from being started, because `key` in the file at `path` says so.
    pub fn switch_off(&self, entry: &mut Entry, path: &Path, key: &str) {
        if entry.standing == Standing::Active {
            entry.standing = Standing::Disabled;
            entry.findings.push(self.about(path, RawFinding::note(Cause::Disabled { key: key.into() })));
        }
    }
}

/// The project that a file belongs to, going by where projects keep such files.
fn workspace_of(file: &Path) -> Option<PathBuf> {
    let folder = file.parent()?;
    let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    let is_clients = [".vscode", ".cursor", ".gemini", ".codex", ".zed", ".roo", ".trae", ".qwen", ".vs"]
        .iter()
        .any(|name| folder.ends_with(name));
    if is_clients { folder.parent() } else { is_hidden(file).then_some(folder) }.map(Path::to_owned)
}
