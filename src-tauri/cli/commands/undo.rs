//! `trilight undo`: takes the last repair back.

use std::process::ExitCode;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::output::exit_code;
use crate::render;
use crate::render::repair::{Offer, Outcome};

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
    let query = args.selection.query()?;
    let undone = context.app()?.undo(&query, args.name.as_deref(), args.dry_run)?;
    if args.json {
        render::print_json(
            &serde_json::json!({ "schema": 1, "proposal": undone.proposal, "outcome": undone.outcome }),
        )?;
    } else {
        // A refusal is told once: by the outcome, if there is one.
        let shown = if args.dry_run { undone.proposal.as_ref() } else { undone.possible() };
        if let Some(proposal) = shown {
            render::print(&Offer(proposal).to_string())?;
        }
        if let Some(outcome) = &undone.outcome {
            render::print(&Outcome(outcome, context.language).to_string())?;
        }
    }
    Ok(exit_code(!undone.succeeded()))
}
