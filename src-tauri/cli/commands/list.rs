//! `trilight list`: finds the servers and checks their configuration, and launches none.

use std::process::ExitCode;

use trilight_engine::engine::Status;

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
    let (engine, mut survey) = context.survey(&args.selection)?;
    survey.narrow_to(&args.names)?;
    let statuses: Vec<_> = survey.servers.iter().cloned().map(Status::unprobed).collect();
    args.output.show(&engine, &survey, &statuses, &[], false)
}
