//! Notices a change in any file that a survey consulted.
//!
//! It watches folders, not files, since a save by rename replaces the file, and for a path that does not exist
//! yet, the nearest folder that does. An event only prompts a look at the files' sizes and times.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::RwLock;
use tokio::sync::Notify;

/// Network drives and full watch tables lose events.
const LOOK_ANYWAY_EVERY: Duration = Duration::from_secs(60);
const LOOK_UNWATCHED_EVERY: Duration = Duration::from_secs(1);
const MOST_LINKS: usize = 8;

type Stamp = Option<(Option<SystemTime>, u64)>;

pub(super) struct Watcher {
    backend: Option<RecommendedWatcher>,
    /// The consulted paths, under every name that links give them.
    paths: Arc<RwLock<BTreeSet<PathBuf>>>,
    folders: BTreeSet<PathBuf>,
    all_watched: bool,
    stamps: Vec<(PathBuf, Stamp)>,
    stirred: Arc<Notify>,
}

impl Watcher {
    pub fn new() -> Self {
        let (paths, stirred) = (Arc::<RwLock<BTreeSet<PathBuf>>>::default(), Arc::new(Notify::new()));
        let (wanted, stir) = (paths.clone(), stirred.clone());
        let on_event = move |event: notify::Result<notify::Event>| {
            let wanted = wanted.read();
            let matters =
                |event: notify::Event| event.need_rescan() || event.paths.iter().any(|path| concerns(&wanted, path));
            if event.map_or(true, matters) {
                stir.notify_one();
            }
        };
        let backend = RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE)).ok();
        Self { backend, paths, folders: BTreeSet::new(), all_watched: false, stamps: Vec::new(), stirred }
    }

    /// Notified when one of the paths may have changed.
    pub fn stirred(&self) -> Arc<Notify> {
        self.stirred.clone()
    }

    /// How often to ask [`Watcher::missed_a_change`].
    pub fn look_every(&self) -> Duration {
        if self.all_watched { LOOK_ANYWAY_EVERY } else { LOOK_UNWATCHED_EVERY }
    }

    pub fn missed_a_change(&self) -> bool {
        self.stamps.iter().any(|(path, before)| stamp(path) != *before)
    }

    /// Watches these paths from now on. Returns whether a folder was added, in which case a file may have
    /// appeared in it unseen.
    pub fn follow(&mut self, consulted: &[PathBuf]) -> bool {
        let paths: BTreeSet<PathBuf> = consulted.iter().flat_map(|path| names_of(path)).collect();
        let holders = paths.iter().flat_map(|path| path.ancestors().skip(1).find(|folder| folder.is_dir()));
        let folders: BTreeSet<PathBuf> = holders
            .chain(paths.iter().map(PathBuf::as_path).filter(|path| path.is_dir()))
            .map(Path::to_owned)
            .collect();
        *self.paths.write() = paths;

        let grew = !folders.is_subset(&self.folders);
        if let Some(backend) = &mut self.backend {
            for folder in self.folders.difference(&folders) {
                backend.unwatch(folder).ok();
            }
            // Watching again is harmless, and a folder that was deleted and made anew needs it.
            let refused = folders.iter().filter(|folder| backend.watch(folder, RecursiveMode::NonRecursive).is_err());
            self.all_watched = refused.count() == 0;
        }
        self.folders = folders;
        self.stamps = consulted.iter().map(|path| (path.clone(), stamp(path))).collect();
        grew
    }
}

fn stamp(path: &Path) -> Stamp {
    fs::metadata(path).ok().map(|file| (file.modified().ok(), file.len()))
}

/// The path, each link that it leads through, and its real name.
fn names_of(path: &Path) -> impl Iterator<Item = PathBuf> {
    let through_link = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let real = |name: &Path| {
        let (folder, real) =
            name.ancestors().skip(1).find_map(|folder| Some((folder, dunce::canonicalize(folder).ok()?)))?;
        Some(real.join(name.strip_prefix(folder).ok()?))
    };
    std::iter::successors(Some(path.to_owned()), through_link)
        .take(MOST_LINKS)
        .flat_map(move |name| [real(&name), Some(name)])
        .flatten()
}

/// Whether `changed` is a wanted path, a folder on the way to one, or in a wanted folder.
fn concerns(wanted: &BTreeSet<PathBuf>, changed: &Path) -> bool {
    let leads_to_one = wanted.range(changed.to_owned()..).next().is_some_and(|next| next.starts_with(changed));
    leads_to_one || changed.parent().is_some_and(|folder| wanted.contains(folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_files_in_a_watched_folder_are_ignored() {
        let wanted = ["/h/.claude.json", "/h/.config/Code/mcp.json", "/h/plugins"].map(PathBuf::from).into();
        for (path, matters) in [
            ("/h/.claude.json", true),
            ("/h/.config", true),
            ("/h/plugins/new", true),
            ("/h/.claude.json.tmp", false),
            ("/h/.bash_history", false),
            ("/h/.config/Codex", false),
        ] {
            assert_eq!(concerns(&wanted, Path::new(path)), matters, "{path}");
        }
    }
}
