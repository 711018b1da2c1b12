//! What `--verbose` adds for a server: how it is launched, and the exchange with it.

use std::fmt::{self, Write};

use trilight_engine::engine::Status;
use trilight_engine::i18n::Language;
use trilight_engine::model::{Channel, Details};

use super::{Cell, DIM, Table};

pub fn write(out: &mut impl Write, status: &Status, language: Language) -> fmt::Result {
    let mut table = Table::indented(2);
    let mut row = |id: &str, text: String| {
        if !text.is_empty() {
            table.row([Cell::styled(&language.text(id), DIM), Cell::plain(text)]);
        }
    };
    row("cli-id", status.server.id.clone());
    let Some(verdict) = &status.verdict else { return write!(out, "{table}") };
    let details = &verdict.details;
    let list = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(", ");
    row("cli-server", list(&mut details.server_info.iter().chain(&verdict.protocol).map(ToString::to_string)));
    row("cli-recipe", details.recipe.clone().unwrap_or_default());
    let step = |step: &trilight_engine::model::ConnectionStep| {
        format!(
            "{} {} {}",
            if step.passed { '✓' } else { '✗' },
            language.text(&format!("stage-{}", step.stage)),
            language.duration(step.ms)
        )
    };
    row("cli-connection", list(&mut details.steps.iter().map(step)));
    row("layer-tools", list(&mut details.tools.iter().map(|tool| tool.name.to_string())));
    row("cli-list-size", details.tool_list_bytes.map(|bytes| format!("{bytes} B")).unwrap_or_default());
    row("cli-tools-added", list(&mut details.tools_added.iter().map(ToString::to_string)));
    row("cli-tools-removed", list(&mut details.tools_removed.iter().map(ToString::to_string)));
    row("cli-memory", details.memory_kib.map(|kib| format!("{} MiB", kib.div_ceil(1024))).unwrap_or_default());
    row("cli-cold-start", verdict.cold_ms.map(|ms| language.duration(ms)).unwrap_or_default());
    write!(out, "{table}")?;
    transcript(out, details)
}

fn transcript(out: &mut impl Write, details: &Details) -> fmt::Result {
    for line in &details.transcript {
        let channel = match line.channel {
            Channel::Sent => "→",
            Channel::Received => "←",
            Channel::Stdout => "stdout",
            Channel::Stderr => "stderr",
            Channel::Event => "*",
        };
        writeln!(out, "  {DIM}{:>6} ms {channel:>6}{DIM:#} {}", line.ms, Cell::plain(&line.text))?;
    }
    Ok(())
}
