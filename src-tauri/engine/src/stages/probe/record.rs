//! Gathers what a probe sees along the way, from the session and from its transport's tasks.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use super::capture::Capture;
use crate::model::text::clip;
use crate::model::{Channel, ConnectionStep, Layer, NotUtf8, Stage, TokenStorage, TranscriptLine, milliseconds};

pub(super) const LINE_BYTES: usize = 600;
/// The transcript keeps this many lines from the start of each source, and as many from its end.
const KEPT_LINES: usize = 60;
const NOISE_LINES: usize = 20;

type Entry = (Instant, Channel, String);

#[derive(Clone)]
pub(super) struct Recorder(Arc<Mutex<Record>>);

pub(super) struct Record {
    /// The launch, or the start of the first request.
    pub origin: Instant,
    pub stderr: Capture,
    /// Begun anew with each call.
    pub call_stderr: Option<Capture>,
    pub noise: Capture,
    /// Taken at the end of each layer.
    pub not_utf8: Option<NotUtf8>,
    pub steps: Vec<ConnectionStep>,
    pub helper_headers: Vec<(String, String)>,
    pub own_sign_in: Option<TokenStorage>,
    pub doubts: Vec<(Layer, String)>,
    exchange: Vec<Entry>,
    /// What a process printed before a relaunch.
    earlier_output: Vec<Entry>,
}

impl Recorder {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Record {
            origin: Instant::now(),
            stderr: Capture::default(),
            call_stderr: None,
            noise: Capture::default(),
            not_utf8: None,
            steps: Vec::new(),
            helper_headers: Vec::new(),
            own_sign_in: None,
            doubts: Vec::new(),
            exchange: Vec::new(),
            earlier_output: Vec::new(),
        })))
    }

    pub fn lock(&self) -> MutexGuard<'_, Record> {
        self.0.lock()
    }

    pub fn elapsed(&self) -> Duration {
        self.lock().origin.elapsed()
    }

    pub fn note(&self, channel: Channel, text: impl AsRef<str>) {
        let exchange = &mut self.lock().exchange;
        if exchange.len() > 2 * KEPT_LINES {
            exchange.remove(KEPT_LINES + 1);
            exchange[KEPT_LINES] = (exchange[KEPT_LINES].0, Channel::Event, "…".to_owned());
        }
        exchange.push((Instant::now(), channel, clip(text.as_ref(), LINE_BYTES)));
    }

    pub fn stderr(&self, bytes: &[u8]) {
        let mut record = self.lock();
        record.stderr.push(bytes);
        if let Some(capture) = &mut record.call_stderr {
            capture.push(bytes);
        }
    }

    /// Passes a step of layer 1, which began where the one before it ended. Only its first time counts.
    pub fn step(&self, stage: Stage) {
        self.end_step(stage, true);
    }

    /// An HTTP status that came, and so seemed to pass, can turn out to be the fault.
    pub fn fail_step(&self, stage: Stage) {
        self.lock().steps.retain(|step| (step.stage as u8) < stage as u8);
        self.end_step(stage, false);
    }

    fn end_step(&self, stage: Stage, passed: bool) {
        let mut record = self.lock();
        if record.steps.last().is_none_or(|last| last.passed && (last.stage as u8) < stage as u8) {
            let earlier = record.steps.iter().map(|step| step.ms).sum();
            let ms = milliseconds(record.origin.elapsed()).saturating_sub(earlier);
            record.steps.push(ConnectionStep { stage, ms, passed });
        }
    }
}

impl Record {
    /// Leaves the first process's output to the transcript, so that it is not taken for the second's.
    pub fn begin_relaunch(&mut self) {
        self.earlier_output = self.output();
        (self.stderr, self.noise) = Default::default();
    }

    pub fn noise_lines(&self) -> Vec<String> {
        self.noise.lines().iter().take(NOISE_LINES).map(|(_, line)| clip(line, LINE_BYTES)).collect()
    }

    pub fn transcript(&self) -> Vec<TranscriptLine<String>> {
        let mut entries = [self.exchange.clone(), self.earlier_output.clone(), self.output()].concat();
        entries.sort_by_key(|(at, ..)| *at);
        let line = |(at, channel, text): Entry| {
            let ms = milliseconds(at.saturating_duration_since(self.origin));
            TranscriptLine { ms, channel, text }
        };
        entries.into_iter().map(line).collect()
    }

    fn output(&self) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (channel, capture) in [(Channel::Stderr, &self.stderr), (Channel::Stdout, &self.noise)] {
            let mut lines = capture.lines();
            if lines.len() > 2 * KEPT_LINES + 1 {
                lines.drain(KEPT_LINES + 1..lines.len() - KEPT_LINES);
                lines[KEPT_LINES].1 = "…".to_owned();
            }
            entries.extend(lines.into_iter().map(|(at, line)| (at, channel, clip(&line, LINE_BYTES))));
        }
        entries
    }
}
