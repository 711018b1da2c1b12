//! `trilight undo`: takes the last repair back.

use std::process::ExitCode;

use trilight_engine::repair::Repairer;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::render::{self, repair::Outcome};

#[derive(clap::Args)]
pub struct Args {
    name: Option<String>,
    #[command(flatten)]
    selection: Selection,
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let (engine, survey) = context.survey(&args.selection)?;
    let server = args.name.map(|name| survey.only(&name)).transpose()?;
    let undone = Repairer::new(engine, args.selection.query()?).undo(server.as_ref().map(|server| server.id.as_str()));
    if args.json {
        render::print_json(&serde_json::json!({ "schema": 1, "outcome": undone }))
    } else {
        render::print(&Outcome(&undone, context.language).to_string())
    }?;
    Ok(ExitCode::from(u8::from(!undone.done)))
}
