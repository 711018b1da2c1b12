//! `trilight set`: shows or changes how one server is monitored.

use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use trilight_engine::stages::history::Mode;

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
}

/// `None` leaves the mode to Trilight.
#[derive(Clone, Copy)]
struct ModeChoice(Option<Mode>);

pub fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let (engine, survey) = context.survey(&args.selection)?;
    let id = survey.only(&args.name)?.id.clone();
    if let Some(ModeChoice(mode)) = args.mode {
        engine.set_mode(&id, mode)?;
    }
    engine.store.update_preferences(&id, |preferences| {
        preferences.daily_call_cap = args.daily_calls.or(preferences.daily_call_cap);
        preferences.pinned = args.pinned.unwrap_or(preferences.pinned);
        if let Some(name) = &args.host_app {
            preferences.host_application = Some(name.clone()).filter(|name| !name.is_empty());
        }
        preferences.check.take_if(|_| args.forget_check);
    })?;

    let (server, language) = (engine.survey(&args.selection.query()?).only(&id)?, context.language);
    let calls = format!(
        "{} / {}",
        server.record.schedule.calls_on(chrono::Utc::now()),
        server.daily_call_cap(&engine.settings())
    );
    let mut table = Table::default();
    for (label, value) in [
        ("cli-id", id),
        ("cli-mode", server.mode().to_string()),
        ("cli-calls", trilight_engine::app::report::foreseen_call(&engine, &server, language)),
        ("cli-calls-today", calls),
        ("cli-pinned", language.text(if server.record.preferences.pinned { "cli-yes" } else { "cli-no" })),
        ("cli-host-app", server.traits.host_processes.join(", ")),
    ] {
        table.fact(&language.text(label), value);
    }
    render::print(&table.to_string())?;
    Ok(ExitCode::SUCCESS)
}
