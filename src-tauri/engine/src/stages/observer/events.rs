//! Reads the observer's notes. Each is a line of fields between tabs:
//!
//! | Line | Means |
//! |---|---|
//! | `loaded` | The observer is in a process, and has removed its traces |
//! | `handed-over` | That process was a launcher, and started a server that cannot be observed |
//! | `ID program NAME`, `ID address HOST:PORT` | An attempt begins |
//! | `ID started`, `ID connected`, `ID exited STATUS`, `ID status STATUS`, `ID FAULT` | How it goes; the last counts |
//! | `ID void` | It says nothing after all |

use std::collections::HashMap;

use crate::model::names::program_stem;
use crate::model::{Attempt, AttemptFault, AttemptResult, AttemptTarget};

/// Libraries run these to describe the machine, as for a user agent. They are nobody's inner program.
#[rustfmt::skip]
const MACHINE_QUERIES: &[&str] = &[
    "uname", "ldconfig", "ldd", "getconf", "lsb_release", "sw_vers", "ioreg", "ver", "hostname", "locale", "tput", "stty",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Presence {
    Absent,
    Watching,
    HandedOver,
}

pub(super) fn presence(notes: &str) -> Presence {
    let last = notes.lines().rev().find_map(|line| match line {
        "loaded" => Some(Presence::Watching),
        "handed-over" => Some(Presence::HandedOver),
        _ => None,
    });
    last.unwrap_or(Presence::Absent)
}

/// News of an attempt that began earlier, such as a look for updates at the start, is left out.
pub(super) fn attempts(notes: &str) -> Vec<Attempt> {
    let mut by_id: HashMap<&str, (usize, Attempt)> = HashMap::new();
    // A line without its end is still being written.
    let lines = notes.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n'));
    for (place, line) in lines.enumerate() {
        let fields: Vec<_> = line.split('\t').collect();
        let begun = |target| (place, Attempt { target, result: AttemptResult::Pending });
        match fields[..] {
            [_, "program", name] if MACHINE_QUERIES.contains(&program_stem(name).as_str()) => {}
            [id, "program", name] => drop(by_id.insert(id, begun(AttemptTarget::Program(name.into())))),
            [id, "address", name] => drop(by_id.insert(id, begun(AttemptTarget::Address(name.to_owned())))),
            [id, "void"] => drop(by_id.remove(id)),
            [id, ref news @ ..] => {
                if let (Some((ended, attempt)), Some(result)) = (by_id.get_mut(id), result(news)) {
                    (*ended, attempt.result) = (place, result);
                }
            }
            [] => {}
        }
    }
    let mut attempts: Vec<_> = by_id.into_values().collect();
    attempts.sort_by_key(|(ended, _)| *ended);
    attempts.into_iter().map(|(_, attempt)| attempt).collect()
}

fn result(news: &[&str]) -> Option<AttemptResult> {
    match news {
        ["started" | "connected"] => Some(AttemptResult::Opened),
        // On Windows, cmd.exe, the Store's placeholder and a stand-in all say so of a program that is not there.
        ["exited", "9009"] => Some(AttemptResult::Failed(AttemptFault::NotFound)),
        ["exited", status] => status.parse().ok().map(AttemptResult::Exited),
        ["status", status] => status.parse().ok().map(AttemptResult::Status),
        [fault] => fault.parse().ok().map(AttemptResult::Failed),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(notes: &str) -> Vec<String> {
        attempts(&notes.replace(' ', "\t")).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn attempts_stand_in_the_order_of_their_ends() {
        let notes = "a address db:1\nb program git\nb started\nb exited 0\na refused\nc address api:2\n";
        let wanted =
            ["observed: start git → exit 0", "observed: connect db:1 → refused", "observed: connect api:2 → …"];
        assert_eq!(read(notes), wanted);
    }

    #[test]
    fn what_began_earlier_was_withdrawn_or_is_half_written_is_left_out() {
        let notes = "early refused\na program sh\na void\nb program uname\nb exited 0\n\njunk\nc address db:54";
        assert_eq!(read(notes), Vec::<String>::new());
    }
}
