//! `trilight explain`: what a finding code means, or the list of codes.

use std::io::{IsTerminal, stdout};
use std::process::ExitCode;

use trilight_engine::model::Code;
use trilight_engine::model::i18n::Language;
use trilight_engine::stages::diagnose::codes;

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
    let unknown = |_| Failure::Worded(language.format("explain-unknown", &[("name", name)]));
    let code: Code = name.to_lowercase().replace('_', "-").parse().map_err(unknown)?;
    let mut text = format!("{BOLD}{code}{BOLD:#}\n\n{}\n", render::wrapped("", &codes::explanation(code, language)));
    let examples = codes::examples(code);
    if !examples.is_empty() {
        text += &format!("\n{}\n", language.text("explain-examples"));
        text.extend(examples.iter().flat_map(|example| example.text.lines()).map(|line| format!("  {line}\n")));
    }
    render::print(&text)?;
    Ok(ExitCode::SUCCESS)
}

/// A pipe gets the codes alone.
fn list(language: Language) -> String {
    let mut table = Table::with_remarks();
    for &code in Code::ALL {
        let explanation = if stdout().is_terminal() { codes::explanation(code, language) } else { String::new() };
        let first_sentence =
            explanation.split_inclusive('。').next().and_then(|text| text.split_inclusive(". ").next());
        table.row([Cell::styled(&code.to_string(), BOLD), Cell::plain(first_sentence.unwrap_or_default().trim_end())]);
    }
    table.to_string()
}
