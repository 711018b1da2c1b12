//! What `--verbose` adds for a server: how it is launched, and the exchange with it.

use std::fmt::{self, Write};

use trilight_engine::app::{LaunchDetails, Status, ValueDetails};
use trilight_engine::model::i18n::Language;
use trilight_engine::model::{ConnectionStep, Details, Origin};

use super::{Cell, DIM, Table};

pub fn write(out: &mut impl Write, status: &Status, language: Language) -> fmt::Result {
    let mut table = Table::indented(2);
    let mut row = |id: &str, text: String| table.fact(&language.text(id), text);
    row("cli-id", status.server.id.clone());
    launch(status, language).into_iter().for_each(|(id, text)| row(id, text));
    let Some(verdict) = &status.verdict else { return write!(out, "{table}") };
    let details = &verdict.details;
    let list = |items: &mut dyn Iterator<Item = String>| items.collect::<Vec<_>>().join(", ");
    row("cli-server", list(&mut details.server_info.iter().chain(&verdict.protocol).map(ToString::to_string)));
    row("cli-recipe", details.recipe.clone().unwrap_or_default());
    row("cli-observer", details.observer.map(|used| language.text(&format!("observer.{used}"))).unwrap_or_default());
    let step = |step: &ConnectionStep| {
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

fn launch(Status { server, .. }: &Status, language: Language) -> Vec<(&'static str, String)> {
    let launch = LaunchDetails::new(&server.plan, &server.redactor);
    let text = |text: Option<_>| text.as_ref().map(ToString::to_string).unwrap_or_default();
    let about_client = |id: &str| language.format(id, &[("client", &server.plan.client.title())]);
    let value = |ValueDetails { name, length, is_placeholder, origin }: &ValueDetails| {
        language.format(
            if *is_placeholder { "cli-placeholder" } else { "cli-value" },
            &[("name", name), ("length", length), ("origin", &about_client(&format!("origin-{origin}")))],
        )
    };
    let (inherited, own): (Vec<_>, Vec<_>) =
        launch.variables.iter().partition(|variable| variable.origin == Origin::Inherited);
    let arguments = if launch.args.is_empty() { String::new() } else { serde_json::json!(launch.args).to_string() };

    let mut rows = vec![
        ("cli-program", text(launch.program.or(launch.command))),
        ("cli-url", text(launch.url)),
        ("cli-arguments", arguments),
    ];
    rows.push(("cli-folder", text(launch.folder)));
    rows.extend(own.into_iter().map(|variable| ("cli-variable", value(variable))));
    rows.extend(launch.headers.iter().map(|header| ("cli-header", value(header))));
    rows.push(("cli-inherited", inherited.iter().map(|variable| variable.name.as_str()).collect::<Vec<_>>().join(" ")));
    rows.push(("cli-environment", about_client(&format!("basis-{}", launch.basis))));
    rows.extend(launch.assumptions.iter().map(|id| ("cli-assumed", about_client(id))));
    rows.extend(launch.unknowns.iter().map(|name| ("cli-unknown", name.to_string())));
    rows.push(("cli-paste", launch.paste.unwrap_or_default()));
    rows
}

fn transcript(out: &mut impl Write, details: &Details) -> fmt::Result {
    for line in &details.transcript {
        let channel = line.channel.mark();
        writeln!(out, "  {DIM}{:>6} ms {channel:>6}{DIM:#} {}", line.ms, Cell::plain(&line.text))?;
    }
    Ok(())
}
