//! `trilight accept`: shows how a server's tools have changed, and takes the present ones as known.

use std::collections::BTreeMap;
use std::fmt;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};
use serde::Serialize;
use trilight_engine::app::repair::DiffLineKind;
use trilight_engine::app::report::Report;
use trilight_engine::app::{Accepted, ToolDiff};
use trilight_engine::model::i18n::Language;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::render::{self, BOLD, DIM, one_line};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "NAME", required = true)]
    names: Vec<String>,
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    selection: Selection,
    #[arg(long)]
    json: bool,
}

/// The report of `status` as things stand afterwards, with the changes by server id.
#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    report: Report,
    tool_changes: BTreeMap<&'a str, &'a Option<ToolDiff>>,
}

pub fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let query = args.selection.query()?;
    let (app, language) = (context.app()?, context.language);
    let Accepted { results, diffs } = app.accept(&query, &args.names, args.dry_run)?;
    let by_id = results.statuses.iter().map(|status| status.server.id.as_str()).zip(&diffs);
    if args.json {
        render::print_json(&Document { report: app.report(&results, false), tool_changes: by_id.collect() })?;
        return Ok(ExitCode::SUCCESS);
    }
    for (id, diff) in by_id {
        let outcome = match diff {
            None => "accept-nothing",
            Some(_) if args.dry_run => "accept-pending",
            Some(_) => "accept-done",
        };
        let lines = diff.as_ref().map(|diff| Lines(diff, language).to_string()).unwrap_or_default();
        render::print(&format!("{}\n{lines}", one_line(&language.format(outcome, &[("id", &id)]))))?;
    }
    Ok(ExitCode::SUCCESS)
}

struct Lines<'a>(&'a ToolDiff, Language);

impl fmt::Display for Lines<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(diff, language) = self;
        for tool in &diff.tools {
            let style = if tool.harmful { AnsiColor::Yellow.on_default() } else { Style::new() };
            writeln!(
                out,
                "  {BOLD}{}{BOLD:#}  {style}{}{style:#}",
                one_line(tool.name.as_str()),
                one_line(&tool.summary)
            )?;
            for line in &tool.lines {
                let (sign, style) = match line.kind {
                    DiffLineKind::Gap => (' ', DIM),
                    DiffLineKind::Removed => ('-', AnsiColor::Red.on_default()),
                    DiffLineKind::Added => ('+', AnsiColor::Green.on_default()),
                };
                writeln!(out, "    {style}{sign} {}{style:#}", line.text)?;
            }
        }
        if diff.left_out > 0 {
            writeln!(out, "  {}", language.format("tool-diff.left-out", &[("count", &diff.left_out)]))?;
        }
        Ok(())
    }
}
