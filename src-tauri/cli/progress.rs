//! One line on a terminal's stderr that says what a `check` is waiting for.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use trilight_engine::engine::{Progress, Server};
use trilight_engine::model::i18n::Language;

use crate::render::one_line;

pub struct ProgressLine {
    bar: Option<ProgressBar>,
    /// What each running probe is doing, by server id.
    running: Mutex<BTreeMap<String, String>>,
    language: Language,
}

impl ProgressLine {
    pub fn new(servers: usize, language: Language) -> Self {
        let bar = std::io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("{spinner} {pos}/{len} {elapsed} {wide_msg}");
            let bar =
                ProgressBar::new(servers as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
            bar.enable_steady_tick(Duration::from_millis(120));
            bar
        });
        Self { bar, running: Mutex::default(), language }
    }

    pub fn show(&self, server: &Server, progress: Progress<'_>) {
        let Some(bar) = &self.bar else { return };
        let mut running = self.running.lock();
        match progress {
            Progress::Trying(layer) => {
                let layer = self.language.text(&format!("layer-{layer}"));
                running.insert(server.id.clone(), format!("{} ({layer})", one_line(server.name())));
            }
            Progress::Done(_) => {
                running.remove(&server.id);
                bar.inc(1);
            }
        }
        bar.set_message(running.values().cloned().collect::<Vec<_>>().join(", "));
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
