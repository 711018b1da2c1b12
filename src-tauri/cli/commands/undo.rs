//! `trilight undo`: takes the last repair back.

use std::process::ExitCode;

use trilight_engine::app::repair::{Applied, Repairer};

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::render::repair::{Offer, Outcome};
use crate::render::{self};

#[derive(clap::Args)]
pub struct Args {
    name: Option<String>,
    #[command(flatten)]
    selection: Selection,
    #[arg(long)]
    dry_run: bool,
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let (engine, survey) = context.survey(&args.selection)?;
    let server = args.name.map(|name| survey.only(&name)).transpose()?;
    let (repairer, id) = (Repairer::new(engine, args.selection.query()?), server.as_ref().map(|server| &*server.id));
    let proposal = repairer.propose_undo(id);
    let possible = proposal.as_ref().filter(|proposal| proposal.obstacle.is_none());
    let outcome = match &proposal {
        Some(_) if args.dry_run => None,
        Some(proposal) => Some(repairer.undo(id, &proposal.id)),
        None => Some(Applied::nothing_to_undo(context.language)),
    };
    if args.json {
        render::print_json(&serde_json::json!({ "schema": 1, "proposal": proposal, "outcome": outcome }))?;
    } else {
        // A refusal is told once: by the outcome, if there is one.
        let offer = if args.dry_run { proposal.as_ref() } else { possible }.map(|shown| Offer(shown).to_string());
        let result = outcome.as_ref().map(|outcome| Outcome(outcome, context.language).to_string());
        render::print(&offer.into_iter().chain(result).collect::<String>())?;
    }
    let succeeded = outcome.map_or(possible.is_some(), |outcome| outcome.done);
    Ok(ExitCode::from(u8::from(!succeeded)))
}
