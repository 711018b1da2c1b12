//! `trilight list`: finds the servers and checks their configuration, and launches none.

use std::process::ExitCode;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::output::Output;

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
    args.output.show(&app, &app.list(&query, &args.names)?)
}
