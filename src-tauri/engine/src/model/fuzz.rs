//! Feeds a parser mutations of a few good inputs, and fails on a panic or a hang.
//!
//! A test makes a few hundred, the same each time. With `TRILIGHT_FUZZ_SECONDS` it goes on for that long, from the
//! seed in `TRILIGHT_FUZZ_SEED` or a new one.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use fastrand::Rng;
use parking_lot::Mutex;

const QUICK_INPUTS: u64 = 300;
const LARGEST_INPUT: usize = 64 * 1024;
/// Generous, because it guards against a hang on a busy machine and measures nothing.
const HANG: Duration = Duration::from_secs(120);
/// What trips up a reader of any format, besides the pieces of its own samples.
#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "\0", "\r", "\n", "\t", " ", "\\", "\"", "'", "`", "{", "}", "[", "]", "(", ")", ":", ",", ";", "=", "#", "$", "%",
    "&", "*", "-", "@", "/", "é", "İ", "ß", "設", "😀", "\u{a0}", "\u{3000}", "\u{feff}", "“", "\x1b[", "\\ud800",
    "1e999", "18446744073709551616", "-1", "null",
];

pub(crate) fn run(name: &str, samples: &[&str], parse: fn(&[u8])) {
    let number = |variable| env::var(variable).ok().map(|value| value.parse::<u64>().expect(variable));
    let time = number("TRILIGHT_FUZZ_SECONDS").map(Duration::from_secs);
    let seed = number("TRILIGHT_FUZZ_SEED").unwrap_or_else(|| time.map_or(1, |_| fastrand::u64(..)));
    let samples: Vec<Vec<u8>> = samples.iter().map(|sample| sample.as_bytes().to_vec()).collect();
    let (current, (beat, beats)) = (Arc::new(Mutex::new(Vec::new())), channel());

    let shared = current.clone();
    let worker = thread::spawn(move || {
        let (mut rng, began, mut count) = (Rng::with_seed(seed), Instant::now(), 0);
        while time.map_or(count < QUICK_INPUTS, |time| began.elapsed() < time) {
            let mut input = samples[rng.usize(..samples.len())].clone();
            for _ in 0..1 << rng.u8(..5) {
                mutate(&mut input, &samples, &mut rng);
            }
            shared.lock().clone_from(&input);
            parse(&input);
            beat.send(()).unwrap();
            count += 1;
        }
        count
    });
    let end = std::iter::repeat_with(|| beats.recv_timeout(HANG)).find_map(Result::err);
    let count = if end == Some(RecvTimeoutError::Timeout) { Err("hung") } else { worker.join().or(Err("panicked")) };
    match count {
        Ok(count) => println!("{name}: {count} inputs from seed {seed}, no panic or hang"),
        Err(how) => {
            let file = env::temp_dir().join(format!("trilight-fuzz-{name}-{seed}"));
            fs::write(&file, &*current.lock()).unwrap();
            panic!("{name} {how} with seed {seed}, on the input in {}", file.display());
        }
    }
}

fn mutate(input: &mut Vec<u8>, samples: &[Vec<u8>], rng: &mut Rng) {
    let start = rng.usize(..=input.len());
    let end = (start + rng.usize(..12)).min(input.len());
    let awkward = AWKWARD[rng.usize(..AWKWARD.len())].as_bytes();
    let sample = &samples[rng.usize(..samples.len())];
    let from = rng.usize(..sample.len());
    let borrowed = &sample[from..(from + rng.usize(1..40)).min(sample.len())];
    let (replaced, replacement) = match rng.u8(..20) {
        0..4 => (start..start, awkward.to_vec()),
        4..7 => (start..end, awkward.to_vec()),
        7..10 => (start..start, borrowed.to_vec()),
        10..13 => (start..end, borrowed.to_vec()),
        13..16 => (start..end, Vec::new()),
        16 => (start..end, vec![rng.u8(..)]),
        17 => (start..input.len(), Vec::new()),
        18 => (start..end, input[start..end].to_ascii_uppercase()),
        // Depth and length are what recursion and rereading stumble on.
        _ => {
            let most = if rng.u8(..20) == 0 { 5000 } else { 40 };
            (start..start, input[start..end].repeat(rng.usize(2..most)))
        }
    };
    input.splice(replaced, replacement);
    input.truncate(LARGEST_INPUT);
}
