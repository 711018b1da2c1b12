//! `trilight set`: shows or changes how one server is monitored.

use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use trilight_engine::app::{Mode, ServerChange};

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::render::{self, Table};

#[derive(clap::Args)]
pub struct Args {
    name: String,
    #[arg(long, value_parser = PossibleValuesParser::new(["auto", "scheduled", "when-idle", "manual", "paused"]).map(|mode| ModeChoice(mode.parse().ok())))]
    mode: Option<ModeChoice>,
    #[arg(long, value_name = "COUNT", value_parser = crate::values::count)]
    daily_calls: Option<u32>,
    #[arg(long, value_name = "BOOL")]
    pinned: Option<bool>,
    #[arg(long, value_name = "PROCESS")]
    host_app: Option<String>,
    #[arg(long)]
    forget_check: bool,
    #[command(flatten)]
    selection: Selection,
    #[arg(long)]
    json: bool,
}

/// `None` leaves the mode to Trilight.
#[derive(Clone, Copy)]
struct ModeChoice(Option<Mode>);

pub fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let query = args.selection.query()?;
    let (app, language) = (context.app()?, context.language);
    let monitoring = app.set(&query, &args.name, &args.changes())?;
    if args.json {
        render::print_json(&monitoring)?;
        return Ok(ExitCode::SUCCESS);
    }
    let mut table = Table::default();
    for (label, value) in [
        ("cli-id", monitoring.id),
        ("cli-mode", monitoring.mode.to_string()),
        ("cli-calls", monitoring.call),
        ("cli-calls-today", format!("{} / {}", monitoring.calls_today, monitoring.daily_call_cap)),
        ("cli-pinned", language.text(if monitoring.pinned { "cli-yes" } else { "cli-no" })),
        ("cli-host-app", monitoring.host_processes.join(", ")),
    ] {
        table.fact(&language.text(label), value);
    }
    render::print(&table.to_string())?;
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn changes(&self) -> Vec<ServerChange> {
        let asked = [
            self.mode.map(|ModeChoice(mode)| ServerChange::Mode(mode)),
            self.daily_calls.map(|cap| ServerChange::DailyCallCap(Some(cap))),
            self.pinned.map(ServerChange::Pinned),
            self.host_app.clone().map(ServerChange::HostApplication),
            self.forget_check.then_some(ServerChange::ForgetCheck),
        ];
        asked.into_iter().flatten().collect()
    }
}
