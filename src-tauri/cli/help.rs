//! Puts the help texts from the Fluent files on the commands.
//!
//! A command has `help-COMMAND`, with an `.examples` attribute. An argument has `help-COMMAND-ARGUMENT`, or
//! `help-ARGUMENT` where it means the same in every command.

use clap::{Command, Parser};
use trilight_engine::i18n::Language;

use crate::context::Context;

/// The texts are looked up only when the arguments call for help or are wrong.
pub fn parse<Cli: Parser>(context: &Context) -> Cli {
    Cli::try_parse().unwrap_or_else(|_| {
        let matches = worded(Cli::command(), context.language).get_matches();
        Cli::from_arg_matches(&matches).unwrap_or_else(|fault| fault.exit())
    })
}

pub fn worded(command: Command, language: Language) -> Command {
    let name = command.get_name().to_owned();
    let examples = language.text(&format!("help-{name}.examples"));
    let examples: String = examples.lines().map(|line| format!("\n  {line}")).collect();
    command
        .about(language.text(&format!("help-{name}")))
        .after_help(language.text("help-examples") + &examples)
        .mut_args(|arg| {
            let id = arg.get_id().as_str().replace('_', "-");
            let own = format!("help-{name}-{id}");
            arg.help(language.text(&if language.has(&own) { own } else { format!("help-{id}") }))
        })
        .mut_subcommands(|subcommand| worded(subcommand, language))
}
