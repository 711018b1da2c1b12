//! `trilight mcp`: Trilight as an MCP server on stdio.

use std::process::ExitCode;

use trilight_engine::serve::serve_on_stdio;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::mcp::Tools;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
}

pub async fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let query = args.selection.query()?;
    serve_on_stdio(Tools::new(context.app()?, query)).await.map_err(Failure::Output)?;
    Ok(ExitCode::SUCCESS)
}
