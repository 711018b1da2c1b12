//! One line on a terminal's stderr that says what a `check` is waiting for.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use trilight_engine::app::ProbeEvent;
use trilight_engine::model::i18n::Language;

use crate::render::one_line;

pub struct ProgressLine {
    /// `None` between rounds of probes, and where stderr is no terminal.
    bar: Mutex<Option<ProgressBar>>,
    /// What each running probe is doing, by server id.
    running: Mutex<BTreeMap<String, String>>,
    language: Language,
}

impl ProgressLine {
    pub fn new(language: Language) -> Self {
        Self { bar: Mutex::default(), running: Mutex::default(), language }
    }

    pub fn show(&self, event: ProbeEvent<'_>) {
        let mut shown = self.bar.lock();
        if let ProbeEvent::Began { servers } = event {
            *shown = std::io::stderr().is_terminal().then(|| spinner(servers));
        }
        let Some(bar) = shown.clone() else { return };
        let mut running = self.running.lock();
        match event {
            ProbeEvent::Began { .. } => {}
            ProbeEvent::Trying(server, layer) => {
                let layer = self.language.text(&format!("layer-{layer}"));
                running.insert(server.id.clone(), format!("{} ({layer})", one_line(server.name())));
            }
            ProbeEvent::Done(server) => {
                running.remove(&server.id);
                bar.inc(1);
            }
            ProbeEvent::Ended => {
                *shown = None;
                return bar.finish_and_clear();
            }
        }
        bar.set_message(running.values().cloned().collect::<Vec<_>>().join(", "));
    }
}

fn spinner(servers: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {pos}/{len} {elapsed} {wide_msg}");
    let bar = ProgressBar::new(servers as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    bar.enable_steady_tick(Duration::from_millis(120));
    bar
}
