//! A proposed repair, and what came of it.

use std::fmt;

use anstyle::AnsiColor;
use trilight_engine::app::repair::{Applied, DiffLineKind, Proposal};
use trilight_engine::model::i18n::Language;

use super::{BOLD, Cell, DIM, Table, finding, one_line, wrapped};

pub struct Offer<'a>(pub &'a Proposal);

impl fmt::Display for Offer<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Proposal { id, server, title, reason, file, diff, cautions, obstacle, snippet, .. } = self.0;
        let heading = one_line(server.as_ref().unwrap_or(file));
        let reason = reason.as_deref().map(|reason| format!("  {}", one_line(reason))).unwrap_or_default();
        writeln!(out, "{BOLD}{heading}{BOLD:#}{reason}")?;
        title.lines().try_for_each(|step| writeln!(out, "{}", wrapped("  → ", step)))?;
        for line in diff {
            let (sign, style) = match line.kind {
                DiffLineKind::Gap => (format!("{},", one_line(file)), DIM),
                DiffLineKind::Removed => ("-".to_owned(), AnsiColor::Red.on_default()),
                DiffLineKind::Added => ("+".to_owned(), AnsiColor::Green.on_default()),
            };
            writeln!(out, "    {style}{sign} {}{style:#}", line.text)?;
        }
        let warning = Cell::styled("!", AnsiColor::Yellow.on_default());
        cautions
            .iter()
            .chain(obstacle)
            .try_for_each(|caution| writeln!(out, "{}", wrapped(&format!("  {warning} "), &one_line(caution))))?;
        snippet.iter().flat_map(|snippet| snippet.lines()).try_for_each(|line| writeln!(out, "    {line}"))?;
        if obstacle.is_none() {
            writeln!(out, "  {DIM}--id {id}{DIM:#}")?;
        }
        writeln!(out)
    }
}

pub struct Outcome<'a>(pub &'a Applied, pub Language);

impl fmt::Display for Outcome<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(Applied { done, message, findings, timing, read_back, restart, .. }, language) = self;
        let (sign, colour) = if *done { ("✓", AnsiColor::Green) } else { ("✗", AnsiColor::Red) };
        writeln!(out, "{} {}", Cell::styled(sign, colour.on_default()), one_line(message))?;
        findings.iter().try_for_each(|each| finding(out, each))?;
        if !read_back.is_empty() {
            let mut table = Table::indented(4);
            read_back.iter().for_each(|row| table.row([Cell::styled(&row.label, DIM), Cell::plain(&row.value)]));
            write!(out, "  {}\n{table}", language.text("fix-read-back"))?;
        }
        timing.iter().chain(restart).try_for_each(|line| writeln!(out, "  {line}"))
    }
}
