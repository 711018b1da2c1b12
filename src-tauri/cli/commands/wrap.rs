//! `trilight wrap`: an MCP server around a command-line program. It needs no home folder, and stores nothing.

use std::process::ExitCode;
use std::time::Duration;

use trilight_engine::model::Environment;
use trilight_engine::serve::wrap::{self, Wrapped};

use crate::context::Context;
use crate::failure::Failure;
use crate::values;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "PROGRAM", required = true, last = true)]
    program: Vec<String>,
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = values::positive)]
    timeout: u32,
    #[arg(long, value_name = "BYTES", default_value_t = 1 << 20, value_parser = values::positive)]
    max_output: u32,
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    version_arg: Vec<String>,
}

pub async fn run(args: Args, context: &Context) -> Result<ExitCode, Failure> {
    let mut words = args.program.into_iter();
    let wrapped = Wrapped {
        program: words.next().unwrap_or_default(),
        args: words.collect(),
        version_args: args.version_arg,
        env: Environment::current(),
        cwd: std::env::current_dir().map_err(|cause| Failure::Read { path: ".".into(), cause })?,
        time_limit: Duration::from_secs(args.timeout.into()),
        output_limit: args.max_output as usize,
    };
    wrap::serve(wrapped, context.language).await.map_err(Failure::Output)?;
    Ok(ExitCode::SUCCESS)
}
