//! `trilight status`: the stored results, as `check` would print them. It launches nothing.

use std::process::ExitCode;

use chrono::Local;
use trilight_engine::app::Results;
use trilight_engine::model::i18n::Language;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::output::Output;
use crate::render;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    output: Output,
}

pub fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let query = args.selection.query()?;
    let app = context.app()?;
    let results = app.status(&query, &args.names)?;
    let code = args.output.show(&app, &results)?;
    if !args.output.json && !results.statuses.is_empty() {
        render::print(&(render::wrapped("", &age(&results, context.language)) + "\n"))?;
    }
    Ok(code)
}

fn age(results: &Results, language: Language) -> String {
    let verdicts = results.statuses.iter().filter_map(|status| status.verdict.as_ref());
    match verdicts.map(|verdict| verdict.at).min() {
        Some(oldest) => {
            language.format("status-stored", &[("time", &oldest.with_timezone(&Local).format("%Y-%m-%d %H:%M"))])
        }
        None => language.text("status-none-stored"),
    }
}
