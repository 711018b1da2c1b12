//! `trilight fix`: probes, shows a repair for each finding that has one, and applies those that get a yes.

use std::fmt;
use std::process::ExitCode;

use serde::Serialize;
use trilight_engine::app::ProbeEvent;
use trilight_engine::app::fix::{Attempt, Dialogue, FixRequest, Fixed};
use trilight_engine::app::repair::{Applied, Kind, Proposal};
use trilight_engine::app::report::Report;
use trilight_engine::model::i18n::Language;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::output::exit_code;
use crate::progress::ProgressLine;
use crate::render::repair::{Offer, Outcome};
use crate::render::{self, BOLD, one_line};
use crate::{question, values};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    #[arg(long, short)]
    yes: bool,
    #[arg(long, value_name = "KIND", value_parser = values::repair_kind())]
    only: Vec<Kind>,
    #[arg(long, conflicts_with = "only")]
    id: Option<String>,
    #[arg(long, conflicts_with = "only")]
    update: bool,
    #[command(flatten)]
    selection: Selection,
    #[arg(long)]
    json: bool,
}

/// The report of `check` as things stand afterwards, with the repairs.
#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    report: &'a Report,
    repairs: &'a [Attempt],
}

pub async fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let Args { names, yes, only, id, update, selection, json } = args;
    let request = FixRequest { query: selection.query()?, names, yes, only, id, update };
    let app = context.app()?;
    let terminal = Terminal {
        json,
        is_interactive: !json && question::can_be_asked(),
        progress: ProgressLine::new(context.language),
        language: context.language,
    };
    let fixed = app.fix(&request, &terminal).await?;
    if json {
        render::print_json(&Document { report: &fixed.report, repairs: &fixed.attempts })?;
    } else {
        render::print(&ClosingWords { fixed: &fixed, request: &request, terminal: &terminal }.to_string())?;
    }
    Ok(exit_code(fixed.failed))
}

struct Terminal {
    json: bool,
    /// Somebody can answer, and has the diff in front of them.
    is_interactive: bool,
    progress: ProgressLine,
    language: Language,
}

impl Terminal {
    fn say(&self, text: &str) -> Result<(), Failure> {
        if self.json { Ok(()) } else { render::print(text) }
    }
}

impl Dialogue for Terminal {
    type Error = Failure;

    fn probing(&self, event: ProbeEvent<'_>) {
        self.progress.show(event);
    }

    fn offer(&self, proposal: &Proposal) -> Result<(), Failure> {
        self.say(&Offer(proposal).to_string())
    }

    fn agrees(&self) -> Result<bool, Failure> {
        Ok(self.is_interactive && question::ask(&self.language.text("fix-question"))?)
    }

    fn applying(&self) {
        if self.is_interactive {
            render::tell(&self.language.text("fix-trying"));
        }
    }

    fn applied(&self, outcome: &Applied) -> Result<(), Failure> {
        self.say(&format!("{}\n", Outcome(outcome, self.language)))
    }
}

/// What is still wrong, and what to do next.
struct ClosingWords<'a> {
    fixed: &'a Fixed,
    request: &'a FixRequest,
    terminal: &'a Terminal,
}

impl fmt::Display for ClosingWords<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { fixed, request, terminal } = self;
        let language = terminal.language;
        let offered_every_kind = request.only.is_empty() && request.id.is_none() && !request.update;
        if offered_every_kind && !fixed.by_hand.is_empty() {
            writeln!(out, "{}", language.text("fix-by-hand"))?;
            for (subject, finding) in &fixed.by_hand {
                writeln!(out, "{BOLD}{}{BOLD:#}", one_line(subject))?;
                render::finding(out, finding)?;
            }
            writeln!(out)?;
        } else if fixed.attempts.is_empty() {
            writeln!(out, "{}", language.text(if request.update { "fix-no-update" } else { "fix-nothing" }))?;
        }
        for name in &fixed.repairable_by_name {
            writeln!(out, "{}", one_line(&language.format("fix-by-name", &[("name", name)])))?;
        }
        if fixed.awaits_consent && !terminal.is_interactive {
            writeln!(out, "{}", language.text(if request.yes { "fix-needs-another-yes" } else { "fix-needs-yes" }))?;
        }
        if fixed.attempts.iter().any(Attempt::is_done) {
            writeln!(out, "{}", language.text("fix-undo-hint"))?;
        }
        Ok(())
    }
}
