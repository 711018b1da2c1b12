//! Lets a probe start when a core is free. Servers that wait can all run at once; servers that compute would
//! inflate each other's handshake times.

use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};
use tokio::sync::{Notify, Semaphore, SemaphorePermit};

use crate::stages::process::Meter;

const LOOK_EVERY: Duration = Duration::from_millis(3);
/// A server that pauses for less than this, as for the disk or for our next message, is still busy.
const IDLE_AFTER: Duration = Duration::from_millis(12);
const LOOK_AT_IDLE_EVERY: Duration = Duration::from_millis(60);
/// A server that is still computing after this long, or after twice its last handshake if that is more, may never
/// stop, and must not hold up the rest.
const USUAL_CLAIM: Duration = Duration::from_secs(3);
const LONGEST_CLAIM: Duration = Duration::from_secs(30);
/// A server this quick spends half its time waiting for Trilight, and a few milliseconds more mislead nobody.
const QUICK: Duration = Duration::from_millis(25);
/// Keeps within the usual limit on open files, which is far lower on macOS.
const MOST_AT_ONCE: usize = if cfg!(target_os = "macos") { 32 } else { 128 };

pub(super) struct ProbeQueue {
    cores: usize,
    room: Semaphore,
    /// Fair, so probes start in the order in which they were asked for.
    line: tokio::sync::Mutex<()>,
    slots: Mutex<Slots>,
    freed: Notify,
}

#[derive(Default)]
struct Slots {
    taken: Vec<Slot>,
    issued: u64,
}

struct Slot {
    number: u64,
    until: Instant,
    half_cores: usize,
    meter: Option<Meter>,
    seen_busy: Instant,
    looked: Instant,
}

impl Slot {
    fn is_busy(&mut self, now: Instant) -> bool {
        let lately = |slot: &Slot| now - slot.seen_busy < IDLE_AFTER;
        if now > self.until {
            return false;
        }
        let Some(meter) = &self.meter else { return true };
        let pause = if self.looked - self.seen_busy < IDLE_AFTER { LOOK_EVERY } else { LOOK_AT_IDLE_EVERY };
        if now - self.looked >= pause {
            self.looked = now;
            if meter.wants_cpu() {
                self.seen_busy = now;
            }
        }
        lately(self) || self.looked == self.seen_busy
    }
}

/// A probe's place. Dropping it gives the place up.
pub(super) struct Ticket<'a> {
    queue: &'a ProbeQueue,
    number: u64,
    _room: Option<SemaphorePermit<'a>>,
}

impl ProbeQueue {
    pub fn new(cores: usize) -> Self {
        let (line, slots, freed) = Default::default();
        Self { cores, room: Semaphore::new(MOST_AT_ONCE), line, slots, freed }
    }

    /// `expected` is the server's last handshake time, if it has one.
    pub async fn admit(&self, expected: Option<Duration>) -> Ticket<'_> {
        let _first_in_line = self.line.lock().await;
        let room = self.room.acquire().await.ok();
        while self.is_full() {
            tokio::time::timeout(LOOK_EVERY, self.freed.notified()).await.ok();
        }
        self.slot(room, expected)
    }

    /// For a probe that somebody is waiting for. Others still make way for it.
    pub fn admit_at_once(&self, expected: Option<Duration>) -> Ticket<'_> {
        self.slot(None, expected)
    }

    fn is_full(&self) -> bool {
        let now = Instant::now();
        let mut slots = self.slots();
        let newest_first = slots.taken.iter_mut().rev();
        let mut claimed = 0;
        newest_first.filter_map(|slot| slot.is_busy(now).then_some(slot.half_cores)).any(|half_cores| {
            claimed += half_cores;
            claimed >= self.cores * 2
        })
    }

    fn slot<'a>(&'a self, room: Option<SemaphorePermit<'a>>, expected: Option<Duration>) -> Ticket<'a> {
        let (mut slots, now) = (self.slots(), Instant::now());
        slots.issued += 1;
        let number = slots.issued;
        let half_cores = if expected.is_some_and(|expected| expected < QUICK) { 1 } else { 2 };
        let until = now + (expected.unwrap_or_default() * 2).clamp(USUAL_CLAIM, LONGEST_CLAIM);
        slots.taken.push(Slot { number, until, half_cores, meter: None, seen_busy: now, looked: now });
        Ticket { queue: self, number, _room: room }
    }

    fn slots(&self) -> MutexGuard<'_, Slots> {
        self.slots.lock()
    }
}

impl Ticket<'_> {
    pub fn watch(&self, meter: Meter) {
        if let Some(slot) = self.queue.slots().taken.iter_mut().find(|slot| slot.number == self.number) {
            let now = Instant::now();
            (slot.meter, slot.seen_busy, slot.looked) = (Some(meter), now, now);
        }
    }

    /// Nothing more is being timed, so the core is free though the process may linger.
    pub fn release_core(&self) {
        self.queue.slots().taken.retain(|slot| slot.number != self.number);
        self.queue.freed.notify_one();
    }
}

impl Drop for Ticket<'_> {
    fn drop(&mut self) {
        self.release_core();
    }
}
