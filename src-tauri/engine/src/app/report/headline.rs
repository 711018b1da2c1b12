//! The two lines that sum up a machine, in the window, the tray, the terminal and the bundle.

use super::Tally;
use crate::engine::{Health, Status, Survey};
use crate::model::i18n::Language;
use crate::model::machine::Machine;
use crate::model::redact::printable;

pub struct Headline {
    /// The worst that there is to say: "2 servers broken, 1 at risk".
    pub title: String,
    /// The counts that the title leaves out: "3 proven · 2 not proven". It may be empty.
    pub remainder: String,
}

impl Headline {
    /// For servers that the user has asked about.
    pub fn new(tally: Tally, survey: &Survey, machine: &Machine, language: Language) -> Self {
        Self::worded(tally, 0, survey, machine, language)
    }

    /// For the monitor, which counts apart the servers that are paused or whose project is not in use.
    pub(crate) fn of(health: &Health, machine: &Machine, language: Language) -> Self {
        let tally = Tally::of(health.watched().map(Status::attention));
        let unwatched = health.statuses.len() - health.watched().count();
        Self::worded(tally, unwatched as u32, &health.survey, machine, language)
    }

    fn worded(tally: Tally, unwatched: u32, survey: &Survey, machine: &Machine, language: Language) -> Self {
        let Tally { broken, at_risk, unproven, proven, off } = tally;
        let files = survey.broken_files();
        // A file that its client refuses comes first, since it may hide any number of servers.
        let title = match (files.len(), broken, at_risk, unproven, proven) {
            (1.., ..) => "file",
            (_, 1.., 1.., ..) => "broken-and-at-risk",
            (_, 1.., ..) => "broken",
            (_, _, 1.., ..) => "at-risk",
            (.., 1.., _) => "unproven",
            (.., 1..) if unwatched > 0 => "watched-proven",
            (.., 1..) => "proven",
            _ if unwatched > 0 => "none-watched",
            _ if off > 0 => "all-off",
            _ => "none",
        };
        let counts = [
            ("broken", broken, title == "file"),
            ("at-risk", at_risk, title == "file"),
            ("proven", proven, !matches!(title, "proven" | "watched-proven")),
            ("unproven", unproven, title != "unproven"),
            ("off", off, true),
            ("unwatched", unwatched, true),
        ];
        let left_out = counts.iter().filter(|(_, count, is_left_out)| *is_left_out && *count > 0);
        let remainder: Vec<String> =
            left_out.map(|(id, count, _)| language.format(&format!("tally-{id}"), &[("count", count)])).collect();

        let file = files.first().map(|file| printable(&machine.abbreviate(&file.path))).unwrap_or_default();
        let title = language.format(
            &format!("headline-{title}"),
            &[
                ("file", &file),
                ("files", &files.len()),
                ("broken", &broken),
                ("risk", &at_risk),
                ("unproven", &unproven),
                ("proven", &proven),
            ],
        );
        Self { title, remainder: remainder.join(" · ") }
    }
}
