//! `trilight approve`: allows a project's server to be launched, as it is configured now.

use std::process::ExitCode;

use trilight_engine::app::report::Report;
use trilight_engine::engine::Status;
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
    let (engine, survey) = context.survey(&args.selection)?;
    let (language, projects) = (context.language, args.selection.query()?.projects);
    // A name means the named project's server, even where the user or another project has one like it.
    let mut candidates = survey.clone();
    candidates.servers.retain(|server| {
        let project = server.registration.identity.project.as_ref();
        let named =
            projects.is_empty() || project.is_some_and(|root| projects.iter().any(|folder| folder.starts_with(root)));
        server.registration.trust != Trust::Own && named
    });
    let find = |name: &String| match candidates.only(name) {
        Err(fault) if candidates.named(std::slice::from_ref(name)).is_err() => {
            Some(survey.only(name)?).filter(|server| server.registration.trust == Trust::Own).ok_or(fault)
        }
        found => found,
    };
    let servers = args.names.iter().map(find).collect::<Result<Vec<_>, _>>()?;

    let mut text = String::new();
    for server in &servers {
        let needed = server.registration.trust != Trust::Own;
        if needed {
            engine.approve(server)?;
        }
        let id = if needed { "cli-approved" } else { "cli-needs-no-approval" };
        text += &(one_line(&language.format(id, &[("id", &server.id), ("runs", &server.runs())])) + "\n");
    }
    if args.json {
        let after = engine.survey(&args.selection.query()?);
        let statuses: Vec<_> =
            servers.iter().filter_map(|server| after.by_id(&server.id)).cloned().map(Status::unprobed).collect();
        render::print_json(&Report::new(&engine, &[], &statuses, language, false))?;
    } else {
        render::print(&text)?;
    }
    Ok(ExitCode::SUCCESS)
}
