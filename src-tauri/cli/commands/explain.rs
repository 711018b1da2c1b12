//! `trilight explain`: what a finding code means, or the list of codes.

use std::io::{IsTerminal, stdout};
use std::process::ExitCode;

use trilight_engine::app::{self, Explanation};
use trilight_engine::model::Code;
use trilight_engine::model::i18n::Language;

use crate::context::Context;
use crate::failure::Failure;
use crate::render::{self, BOLD, Cell, Table};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "CODE")]
    code: Option<String>,
}

pub fn run(args: &Args, context: &mut Context) -> Result<ExitCode, Failure> {
    context.follow_settings();
    let language = context.language;
    let Some(name) = &args.code else {
        render::print(&list(language))?;
        return Ok(ExitCode::SUCCESS);
    };
    let Some(Explanation { code, text, examples }) = app::explain(name, language) else {
        return Err(Failure::Worded(language.format("explain-unknown", &[("name", name)])));
    };
    let mut text = format!("{BOLD}{code}{BOLD:#}\n\n{}\n", render::wrapped("", &text));
    if !examples.is_empty() {
        text += &format!("\n{}\n", language.text("explain-examples"));
        text.extend(examples.iter().flat_map(|example| example.lines()).map(|line| format!("  {line}\n")));
    }
    render::print(&text)?;
    Ok(ExitCode::SUCCESS)
}

/// A pipe gets the codes alone.
fn list(language: Language) -> String {
    let mut table = Table::with_remarks();
    for &code in Code::ALL {
        let summary = if stdout().is_terminal() { app::explain_briefly(code, language) } else { String::new() };
        table.row([Cell::styled(&code.to_string(), BOLD), Cell::plain(summary)]);
    }
    table.to_string()
}
