//! `trilight usage`: each server's real calls, and what has gone unused.

use std::process::ExitCode;

use chrono::Local;
use serde::Serialize;
use trilight_engine::app::Coverage;
use trilight_engine::app::report::ServerUsage;
use trilight_engine::model::i18n::Language;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::render::{self, BOLD, Cell, DIM, Table};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    selection: Selection,
    #[arg(long, value_name = "KIND", value_parser = ["transcripts"])]
    allow: Option<String>,
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Document<'a> {
    schema: u32,
    servers: &'a [ServerUsage],
}

pub fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let query = args.selection.query()?;
    let (app, language) = (context.app()?, context.language);
    if args.allow.is_some() && !app.settings().transcripts {
        render::warn(&language.text("transcripts-terms"));
    }
    let servers = app.usage(&query, &args.names, args.allow.is_some())?;
    if args.json {
        render::print_json(&Document { schema: 1, servers: &servers })?;
    } else {
        render::print(&overview(&servers, language).to_string())?;
        for server in servers.iter().filter(|_| !args.names.is_empty()) {
            render::print(&details(server, language))?;
        }
        if servers.iter().any(|server| server.coverage == Coverage::NeedsTranscripts) {
            render::print(&format!("\n{}\n", render::wrapped("", &language.text("cli-usage-allow"))))?;
        }
    }
    for warning in app.warnings() {
        render::warn(&warning);
    }
    Ok(ExitCode::SUCCESS)
}

fn table(headings: &[&str], language: Language) -> Table {
    let mut table = Table::with_remarks();
    table.row(headings.iter().map(|id| Cell::styled(&language.text(id), DIM)));
    table
}

fn overview(servers: &[ServerUsage], language: Language) -> Table {
    let headings = ["cli-server", "cli-client", "usage-heading.tokens", "usage-heading.unused", "usage-heading.month"];
    let mut table = table(&headings, language);
    for server in servers {
        let unused = server.tools.iter().filter(|tool| tool.unused).count();
        let share = language.format(
            "usage-unused-share",
            &[("unused", &unused), ("count", &server.tools.len()), ("tokens", &server.unused_tokens)],
        );
        table.row([
            Cell::styled(&server.name, BOLD),
            Cell::plain(&server.client_title),
            Cell::plain(server.tokens.map(|tokens| tokens.to_string()).unwrap_or_default()),
            Cell::plain(if unused > 0 { share } else { String::new() }),
            Cell::plain(&server.summary),
        ]);
    }
    table
}

fn details(server: &ServerUsage, language: Language) -> String {
    let headings = ["tool", "tokens", "calls", "failed", "last"].map(|column| format!("usage-heading.{column}"));
    let mut tools = table(&headings.each_ref().map(String::as_str), language);
    let time = |at: chrono::DateTime<chrono::Utc>| at.with_timezone(&Local).format("%Y-%m-%d %H:%M").to_string();
    for tool in &server.tools {
        let counts = tool.count.map(|count| [count.calls.to_string(), count.failed.to_string(), time(count.last_at)]);
        let cells = [tool.name.to_string(), tool.tokens.to_string()].into_iter().chain(counts.unwrap_or_default());
        tools.row(cells.map(Cell::plain));
    }
    let mut text = format!("\n{} · {}\n{tools}", Cell::styled(&server.name, BOLD), server.client_title);
    for failure in &server.failures {
        text += &format!("\n{} · {}\n", time(failure.at), Cell::plain(&failure.tool));
        // Writing into a string cannot fail.
        render::finding(&mut text, &failure.finding).ok();
    }
    text
}
