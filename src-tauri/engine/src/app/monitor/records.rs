//! Follows the clients' records, so that a real call turns the light within seconds.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use tokio::task::AbortHandle;

use super::{Monitor, Request};
use crate::engine::{Engine, RecordsRequest, Survey, blocking};
use crate::stages::records::{self, Place, RecordFile};

const LOOK_EVERY: Duration = Duration::from_secs(1);
/// Events can be lost, and a probe may since have listed the tools that a record names.
const READ_ANYWAY_EVERY: Duration = Duration::from_secs(60);
const READ_UNWATCHED_EVERY: Duration = Duration::from_secs(3);
/// A long first reading is made in turns, each of which begins with the newest files again.
const TURN: Duration = Duration::from_millis(500);
/// Windows and macOS tell of a write only once the file is closed, so the newest files are also looked at.
const FILES_LOOKED_AT: usize = 16;

/// Follows until it is dropped.
pub(super) struct Follower(AbortHandle);

impl Follower {
    pub fn start(monitor: Monitor) -> Self {
        let follow = async move {
            let mut following = Following::new(monitor.engine().clone());
            loop {
                let survey = monitor.survey();
                let (changed, afterwards) = blocking(move || (following.turn(survey), following)).await;
                following = afterwards;
                if !changed.is_empty() {
                    monitor.request(Request::Called(changed));
                }
                tokio::time::sleep(LOOK_EVERY).await;
            }
        };
        Self(tokio::spawn(follow).abort_handle())
    }
}

impl Drop for Follower {
    fn drop(&mut self) {
        self.0.abort();
    }
}

struct Following {
    engine: Arc<Engine>,
    watcher: Option<RecommendedWatcher>,
    /// A file of records has been written, or older ones are still to be read.
    has_more: Arc<AtomicBool>,
    places: Vec<Place>,
    /// Those of the places' folders that were there.
    folders: BTreeSet<PathBuf>,
    all_watched: bool,
    newest: Vec<RecordFile>,
    last_reading: Option<(Instant, Arc<Survey>)>,
}

impl Following {
    fn new(engine: Arc<Engine>) -> Self {
        let (watcher, has_more, places, folders, newest) = Default::default();
        Self { engine, watcher, has_more, places, folders, all_watched: false, newest, last_reading: None }
    }

    fn turn(&mut self, survey: Arc<Survey>) -> BTreeSet<String> {
        if !self.is_due(&survey) {
            return BTreeSet::new();
        }
        let sources = self.engine.record_sources(&survey, false);
        self.watch(sources.iter().map(|source| source.place.clone()).collect());
        let mut files = records::files(&sources);
        let read =
            self.engine.read_record_files(&survey, &files, RecordsRequest { transcripts: false, time: Some(TURN) });
        self.has_more.fetch_or(read.files_left > 0, Ordering::Relaxed);
        files.truncate(FILES_LOOKED_AT);
        files.shrink_to_fit();
        (self.newest, self.last_reading) = (files, Some((Instant::now(), survey)));
        read.changed
    }

    fn is_due(&self, survey: &Arc<Survey>) -> bool {
        let rest = if self.all_watched { READ_ANYWAY_EVERY } else { READ_UNWATCHED_EVERY };
        self.has_more.swap(false, Ordering::Relaxed)
            || self
                .last_reading
                .as_ref()
                .is_none_or(|(at, read_for)| at.elapsed() >= rest || !Arc::ptr_eq(read_for, survey))
            || self.newest.iter().any(RecordFile::has_changed)
            || existing_folders(&self.places) != self.folders
    }

    fn watch(&mut self, places: Vec<Place>) {
        let folders = existing_folders(&places);
        if (&places, &folders) == (&self.places, &self.folders) && self.last_reading.is_some() {
            return;
        }
        self.watcher = None;
        if !folders.is_empty() {
            let watcher = watcher(&places, self.has_more.clone());
            self.watcher =
                watcher.inspect_err(|error| tracing::warn!(%error, "cannot watch the clients' records")).ok();
        }
        self.all_watched = self.watcher.is_some() || folders.is_empty();
        (self.places, self.folders) = (places, folders);
    }
}

fn existing_folders(places: &[Place]) -> BTreeSet<PathBuf> {
    places.iter().map(|place| place.folder.clone()).filter(|folder| folder.is_dir()).collect()
}

fn watcher(places: &[Place], has_more: Arc<AtomicBool>) -> notify::Result<RecommendedWatcher> {
    let on_event = move |_: notify::Result<notify::Event>| has_more.store(true, Ordering::Relaxed);
    let mut watcher = RecommendedWatcher::new(on_event, Config::default().with_event_kinds(EventKindMask::CORE))?;
    for place in places.iter().filter(|place| place.folder.is_dir()) {
        let depth = if place.pattern.len() > 1 { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        watcher.watch(&place.folder, depth)?;
    }
    Ok(watcher)
}
