//! `trilight bundle`: the stored results, in a form that is safe to hand to a stranger.

use std::path::PathBuf;
use std::process::ExitCode;

use trilight_engine::app::bundle::{Bundle, diagnosis};
use trilight_engine::model::redact::printable;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::render::{self, BOLD};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[arg(long, value_name = "FILE.zip", required_unless_present_any = ["preview", "markdown"])]
    out: Option<PathBuf>,
    #[arg(long, conflicts_with = "out")]
    preview: bool,
    #[arg(long, conflicts_with_all = ["out", "preview", "json"])]
    markdown: bool,
    #[command(flatten)]
    selection: Selection,
    #[arg(long)]
    json: bool,
}

pub async fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let (engine, survey) = context.survey(&args.selection)?;
    let (servers, language) = (survey.named(&args.names)?, context.language);
    let unprobed =
        servers.iter().filter(|server| server.hold.is_none() && engine.status(server).verdict.is_none()).count();
    if unprobed > 0 {
        render::warn(&language.format("bundle-unprobed", &[("count", &unprobed)]));
    }
    if args.markdown {
        render::print(&servers.iter().map(|server| diagnosis(&engine, server)).collect::<Vec<_>>().join("\n"))?;
        return Ok(ExitCode::SUCCESS);
    }
    let bundle = Bundle::gather(&engine, &survey, if args.names.is_empty() { &[] } else { &servers }).await;
    if let Some(path) = &args.out {
        bundle.save(path).map_err(|cause| Failure::Write { path: path.clone(), cause })?;
    }
    match args.out {
        Some(path) if args.json => {
            let names: Vec<_> = bundle.members.iter().map(|member| &member.name).collect();
            render::print_json(&serde_json::json!({ "schema": 1, "path": path.to_string_lossy(), "files": names }))
        }
        Some(path) => {
            let saved = language.format("bundle-saved", &[("path", &path.display()), ("count", &bundle.members.len())]);
            render::print(&(printable(&saved) + "\n"))
        }
        None if args.json => render::print_json(&serde_json::json!({ "schema": 1, "members": bundle.members })),
        None => bundle.members.iter().try_for_each(|member| {
            render::print(&format!("{BOLD}==> {} <=={BOLD:#}\n{}\n", member.name, printable(&member.text)))
        }),
    }?;
    Ok(ExitCode::SUCCESS)
}
