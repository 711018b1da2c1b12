//! `trilight approve`: allows a project's server to be launched, as it is configured now.

use std::process::ExitCode;

use trilight_engine::model::Trust;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::render::{self, one_line};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "NAME", required = true)]
    names: Vec<String>,
    #[command(flatten)]
    selection: Selection,
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let query = args.selection.query()?;
    let app = context.app()?;
    let approved = app.approve_named(&query, &args.names)?;
    if args.json {
        render::print_json(&app.report(&approved.results, false))?;
        return Ok(ExitCode::SUCCESS);
    }
    for server in &approved.servers {
        let id = if server.registration.trust == Trust::Own { "cli-needs-no-approval" } else { "cli-approved" };
        let line = context.language.format(id, &[("id", &server.id), ("runs", &server.runs())]);
        render::print(&(one_line(&line) + "\n"))?;
        if let Some(request) = app.approval_request(server) {
            render::print(&render::approval(&request, context.language))?;
        }
    }
    Ok(ExitCode::SUCCESS)
}
