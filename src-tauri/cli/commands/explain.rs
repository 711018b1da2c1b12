//! `trilight explain`: what a finding code means, or the list of codes.

use std::process::ExitCode;

use trilight_engine::diagnose::codes;
use trilight_engine::model::Code;

use crate::context::Context;
use crate::failure::Failure;
use crate::render::{self, BOLD};

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "CODE")]
    code: Option<String>,
}

pub fn run(args: &Args, context: &mut Context) -> Result<ExitCode, Failure> {
    // The settings may choose the language; without them the system's will do.
    context.engine().ok();
    let language = context.language;
    let Some(name) = &args.code else {
        render::print(&Code::ALL.iter().map(|code| format!("{code}\n")).collect::<String>())?;
        return Ok(ExitCode::SUCCESS);
    };
    let unknown = |_| Failure::Worded(language.format("explain-unknown", &[("name", name)]));
    let code: Code = name.to_lowercase().replace('_', "-").parse().map_err(unknown)?;
    let mut text = format!("{BOLD}{code}{BOLD:#}\n\n{}\n", codes::explanation(code, language));
    let examples = codes::examples(code);
    if !examples.is_empty() {
        text += &format!("\n{}\n", language.text("explain-examples"));
        text.extend(examples.iter().flat_map(|example| example.text.lines()).map(|line| format!("  {line}\n")));
    }
    render::print(&text)?;
    Ok(ExitCode::SUCCESS)
}
