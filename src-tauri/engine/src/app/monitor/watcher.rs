//! Notices a change in any file that a survey consulted.
//!
//! It watches folders, not files, since a save by rename replaces the file, and for a path that does not exist
//! yet, the nearest folder that does. An event only prompts a look at the files' sizes and times. Where a folder
//! cannot be watched, it looks by the clock.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::RwLock;
use tokio::sync::Notify;

use crate::model::Os;
use crate::model::machine::Machine;

/// Network drives and full watch tables lose events.
const LOOK_ANYWAY_EVERY: Duration = Duration::from_secs(60);
const LOOK_UNWATCHED_EVERY: Duration = Duration::from_secs(1);
/// Hundreds of projects have thousands of files that might appear. Looking for them rests this many times as long as it takes.
const REST_FACTOR: u32 = 1000;
const MOST_LINKS: usize = 8;

type Stamp = Option<(Option<SystemTime>, u64)>;

pub(super) struct Watcher {
    backend: Option<RecommendedWatcher>,
    /// The consulted paths, under every name that links give them.
    paths: Arc<RwLock<BTreeSet<PathBuf>>>,
    folders: BTreeSet<PathBuf>,
    all_watched: bool,
    os: Os,
    home: PathBuf,
    look_at_present: Instant,
    look_at_all: Instant,
    stamps: Vec<(PathBuf, Stamp)>,
    stirred: Arc<Notify>,
}

impl Watcher {
    pub fn new(machine: &Machine) -> Self {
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
        Self {
            backend,
            paths,
            folders: BTreeSet::new(),
            all_watched: false,
            os: machine.os,
            home: machine.home.clone(),
            look_at_present: Instant::now(),
            look_at_all: Instant::now(),
            stamps: Vec::new(),
            stirred,
        }
    }

    /// Notified when one of the paths may have changed.
    pub fn stirred(&self) -> Arc<Notify> {
        self.stirred.clone()
    }

    /// Looks at the files if it is time to, so it can be asked often.
    pub fn missed_a_change(&mut self) -> bool {
        let now = Instant::now();
        let has_changed = |(path, before): &(PathBuf, Stamp)| stamp(path) != *before;
        if now >= self.look_at_all {
            let any_changed = self.stamps.iter().any(has_changed);
            let rest = (now.elapsed() * REST_FACTOR).clamp(LOOK_UNWATCHED_EVERY, LOOK_ANYWAY_EVERY);
            self.look_at_all = now + if self.all_watched { LOOK_ANYWAY_EVERY } else { rest };
            return any_changed;
        }
        if self.all_watched || now < self.look_at_present {
            return false;
        }
        self.look_at_present = now + LOOK_UNWATCHED_EVERY;
        self.stamps.iter().filter(|(_, before)| before.is_some()).any(has_changed)
    }

    /// Watches these paths from now on. Returns whether a folder was added, in which case a file may have
    /// appeared in it unseen.
    pub fn follow(&mut self, consulted: &[PathBuf]) -> bool {
        let paths: BTreeSet<PathBuf> = consulted.iter().flat_map(|path| names_of(path)).collect();
        let holders = paths.iter().flat_map(|path| path.ancestors().skip(1).find(|folder| folder.is_dir()));
        let (folders, left_alone): (BTreeSet<PathBuf>, BTreeSet<PathBuf>) = holders
            .chain(paths.iter().map(PathBuf::as_path).filter(|path| path.is_dir()))
            .map(Path::to_owned)
            .partition(|folder| may_hold_open(self.os, &self.home, folder));
        *self.paths.write() = paths;

        let grew = !folders.is_subset(&self.folders);
        if let Some(backend) = &mut self.backend {
            for folder in self.folders.difference(&folders) {
                backend.unwatch(folder).ok();
            }
            // Watching again is harmless, and a folder that was deleted and made anew needs it.
            let refused = folders.iter().filter(|folder| backend.watch(folder, RecursiveMode::NonRecursive).is_err());
            self.all_watched = refused.count() == 0 && left_alone.is_empty();
        }
        self.folders = folders;
        self.stamps = consulted.iter().map(|path| (path.clone(), stamp(path))).collect();
        grew
    }
}

/// Windows lets nobody rename or move a folder above one that is being watched, so the user's projects are left alone.
fn may_hold_open(os: Os, home: &Path, folder: &Path) -> bool {
    let is_for_programs = |name: &str| name.starts_with('.') || name.eq_ignore_ascii_case("AppData");
    let is_settings = |inside: &Path| inside.iter().next().is_none_or(|name| is_for_programs(&name.to_string_lossy()));
    os != Os::Windows || folder.strip_prefix(home).is_ok_and(is_settings)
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
    fn on_windows_no_folder_of_a_project_is_held_open() {
        let folders = ["/h", "/h/.cursor", "/h/AppData/Roaming/Code", "/h/shop", "/h/shop/.vscode", "/work/shop"];
        let held = |os| folders.map(|folder| may_hold_open(os, Path::new("/h"), Path::new(folder)));
        assert_eq!(held(Os::Windows), [true, true, true, false, false, false]);
        assert_eq!(held(Os::Linux), [true; 6]);
    }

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
