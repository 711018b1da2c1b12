//! `trilight history`: a server's past probes, and its chart.

use std::path::PathBuf;
use std::process::ExitCode;

use chrono::Local;
use trilight_engine::app::report::History;
use trilight_engine::model::Severity;
use trilight_engine::model::i18n::Language;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::render::{self, Cell, DIM, Table};

const ROWS_SHOWN: usize = 40;

#[derive(clap::Args)]
pub struct Args {
    name: String,
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    selection: Selection,
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let query = args.selection.query()?;
    let (app, language) = (context.app()?, context.language);
    let (id, history) = app.history(&query, &args.name)?;
    if let Some(path) = args.svg {
        let chart = app.history_chart(&id)?;
        std::fs::write(&path, chart.svg).map_err(|cause| Failure::Write { path: path.clone(), cause })?;
        render::warn(&language.format("cli-chart-saved", &[("path", &path.display())]));
    }
    if args.json {
        render::print_json(&history)?;
    } else {
        render::print(&table(&history, language))?;
    }
    for warning in app.warnings() {
        render::warn(&warning);
    }
    Ok(ExitCode::SUCCESS)
}

fn table(history: &History, language: Language) -> String {
    let mut table = Table::with_remarks();
    let headings = ["cli-time", "layer-launch", "layer-tools", "layer-call", "cli-handshake", "cli-limit"];
    table.row(headings.map(|id| Cell::styled(&language.text(id), DIM)));
    let shown = &history.probes[history.probes.len().saturating_sub(ROWS_SHOWN)..];
    for probe in shown {
        let time = Cell::plain(probe.at.with_timezone(&Local).format("%Y-%m-%d %H:%M:%S").to_string());
        let lights = probe.measures.layers.states().map(|state| render::light(state, language));
        let durations =
            [probe.measures.handshake_ms, probe.measures.timeout_ms].map(|ms| ms.map(|ms| language.duration(ms)));
        let cause = probe
            .findings
            .iter()
            .find(|finding| finding.severity > Severity::Note)
            .map(|finding| finding.message.clone());
        let texts = durations.into_iter().chain([cause]).map(|text| Cell::plain(text.unwrap_or_default()));
        table.row([time].into_iter().chain(lights).chain(texts));
    }
    let id = if shown.len() < history.probes.len() { "cli-history-cut" } else { "cli-history-count" };
    let count = language.format(id, &[("shown", &shown.len()), ("count", &history.probes.len())]);
    if shown.is_empty() { count + "\n" } else { format!("{table}\n{count}\n") }
}
