//! `trilight completions`: a completion script for a shell.

use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;
use trilight_engine::model::i18n::Language;

use crate::context::Context;
use crate::failure::Failure;
use crate::{Cli, help, render};

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: &Args, context: &Context) -> Result<ExitCode, Failure> {
    // PowerShell decodes a pipe in the console's code page, where a Japanese character can swallow the quote after it.
    let is_ascii = args.shell == Shell::PowerShell;
    let language = if is_ascii { Language::English } else { context.language };
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut help::described(Cli::command(), language), "trilight", &mut script);
    script.retain(|byte| byte.is_ascii() || !is_ascii);
    render::print(&String::from_utf8_lossy(&script))?;
    Ok(ExitCode::SUCCESS)
}
