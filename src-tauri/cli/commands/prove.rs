//! `trilight prove`: shows the best call for each unproven server, and after one yes makes and saves them.

use std::process::ExitCode;

use serde::Serialize;
use trilight_engine::app::report::Report;
use trilight_engine::app::{App, Attention, Offer, ProofTally, Results, Status, Survey};
use trilight_engine::model::Cost;
use trilight_engine::model::i18n::Language;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::output::exit_code;
use crate::progress::ProgressLine;
use crate::render::{self, Cell, DIM, Listing, Table};
use crate::{question, values};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[arg(long, short)]
    yes: bool,
    #[arg(long, value_name = "COST", value_delimiter = ',', value_parser = values::cost())]
    allow: Vec<Cost>,
    #[command(flatten)]
    selection: Selection,
    #[arg(long)]
    json: bool,
}

/// The report of `check` as things stand afterwards, with what was offered.
#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    report: Report,
    offers: &'a [Offer],
    /// `None` without a yes.
    proof: Option<ProofTally>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let query = args.selection.query()?;
    let (app, language) = (context.app()?, context.language);
    let say = |text: String| if args.json { Ok(()) } else { render::print(&text) };
    let progress = ProgressLine::new(language);
    let offered = app.offer_proof(&query, &args.names, &|event| progress.show(event)).await?;

    // A browser needs a yes of its own.
    let is_covered = |offer: &Offer| offer.suggestions[0].cost != Cost::Browser || args.allow.contains(&Cost::Browser);
    let offers = offered.offers.clone();
    let (covered, withheld): (Vec<_>, Vec<_>) = offers.iter().cloned().partition(is_covered);
    say(offer_text(&covered, language))?;

    let can_ask = !args.json && question::can_be_asked();
    let agreed = !covered.is_empty() && (args.yes || can_ask && question::ask(&language.text("prove-question"))?);
    let (results, proof) = if agreed {
        let accepted: Vec<_> = covered.iter().map(|offer| offer.suggestions[0].id.clone()).collect();
        let progress = ProgressLine::new(language);
        let (results, tally) = app.prove(offered, &accepted, &|event| progress.show(event)).await;
        say(outcome_text(&app, &results, &covered))?;
        (results, Some(tally))
    } else {
        if !covered.is_empty() && !can_ask {
            say(language.text("prove-needs-yes") + "\n")?;
        }
        (offered.results, None)
    };
    say(remarks(&results, &offers, &withheld, language))?;

    if args.json {
        render::print_json(&Document { report: app.report(&results, false), offers: &offers, proof })?;
    }
    for warning in app.warnings() {
        render::warn(&warning);
    }
    Ok(exit_code(results.fails(false)))
}

fn offer_text(offers: &[Offer], language: Language) -> String {
    if offers.is_empty() {
        return language.text("prove-nothing") + "\n";
    }
    let mut table = Table::with_remarks();
    let headings = ["server", "clients", "call", "cost", "description"];
    table.row(headings.map(|name| Cell::styled(&language.text(&format!("prove-column.{name}")), DIM)));
    for offer in offers {
        let best = &offer.suggestions[0];
        let description = best.description.as_ref().and_then(|text| text.as_str().trim().lines().next());
        let (clients, cost) = (offer.clients.join(", "), language.text(&format!("prove-cost.{}", best.cost)));
        table.row([&offer.name, &clients, best.tool.as_str(), &cost, description.unwrap_or_default()].map(Cell::plain));
    }
    let headline = language.format("prove-offer", &[("count", &offers.len())]);
    format!("{headline}\n\n{table}\n{}\n", render::wrapped("", &language.text("prove-terms")))
}

/// The lights of the servers that were called.
fn outcome_text(app: &App, results: &Results, called: &[Offer]) -> String {
    let was_called = |id: &String| called.iter().any(|offer| offer.ids.contains(id));
    let statuses: Vec<_> = results.statuses.iter().filter(|status| was_called(&status.server.id)).cloned().collect();
    let (machine, language) = (app.machine(), app.language());
    let listing = Listing {
        app,
        survey: &Survey::default(),
        statuses: &statuses,
        probed: true,
        verbose: false,
        machine,
        language,
    };
    format!("\n{listing}")
}

/// What this command leaves unproven, and the step that each needs.
fn remarks(results: &Results, offers: &[Offer], withheld: &[Offer], language: Language) -> String {
    let was_offered = |id: &String| offers.iter().any(|offer| offer.ids.contains(id));
    let names_of = |holds: fn(&Status) -> bool| {
        let left = results.statuses.iter().filter(|status| holds(status) && !was_offered(&status.server.id));
        let mut names: Vec<_> = left.map(|status| status.server.name()).collect();
        names.sort_unstable();
        names.dedup();
        names
    };
    let broken = names_of(|status| status.attention() == Attention::Broken);
    let without_a_call = names_of(Status::lacks_a_call);
    let in_a_browser: Vec<_> = withheld.iter().map(|offer| offer.name.as_str()).collect();

    let mut text = String::new();
    for (id, names) in
        [("prove-needs-browser", in_a_browser), ("prove-needs-choice", without_a_call), ("prove-broken", broken)]
    {
        if !names.is_empty() {
            text += &render::wrapped("", &render::one_line(&language.format(id, &[("names", &names.join(", "))])));
            text.push('\n');
        }
    }
    text
}
