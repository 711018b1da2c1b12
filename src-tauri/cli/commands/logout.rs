//! `trilight logout`: revokes and forgets Trilight's own sign-in.

use std::process::ExitCode;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::render::{self, one_line};

#[derive(clap::Args)]
pub struct Args {
    name: String,
    #[command(flatten)]
    selection: Selection,
}

pub async fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let query = args.selection.query()?;
    let ended = context.app()?.logout_named(&query, &args.name).await?;
    let language = context.language;
    let outcomes = ended.map_err(|cause| Failure::Worded(language.format("logout-failed", &[("cause", &cause)])))?;
    let mut ids: Vec<_> = outcomes.iter().map(|revocation| format!("logout-done.{revocation}")).collect();
    if ids.is_empty() {
        ids.push("logout-none".to_owned());
    }
    for id in ids {
        render::print(&(one_line(&language.format(&id, &[("name", &args.name)])) + "\n"))?;
    }
    Ok(ExitCode::SUCCESS)
}
