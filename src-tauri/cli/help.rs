//! Puts the help texts from the Fluent files on the commands.
//!
//! A command has `help-COMMAND`, with an `.examples` attribute. An argument has `help-COMMAND-ARGUMENT`, or
//! `help-ARGUMENT` where it means the same in every command.

use clap::{Arg, Command};
use trilight_engine::i18n::Language;

use crate::render::{BOLD, columns};

/// Each command and argument with what it does.
pub fn described(mut command: Command, language: Language) -> Command {
    // Adds `--help` and `--version`, so that they are described too.
    command.build();
    let name = command.get_name().to_owned();
    let describe = |arg: Arg| {
        let id = arg.get_id().as_str().replace('_', "-");
        let own = format!("help-{name}-{id}");
        arg.help(language.text(&if language.has(&own) { own } else { format!("help-{id}") })).long_help(None)
    };
    let command = command.about(language.text(&format!("help-{name}"))).mut_args(describe);
    command.mut_subcommands(|subcommand| described(subcommand, language))
}

/// A described command with its headings, hints and examples, which clap would write in English.
pub fn laid_out(command: Command, language: Language) -> Command {
    let examples = language.text(&format!("help-{}.examples", command.get_name()));
    let examples: String = examples.lines().map(|line| format!("\n  {line}")).collect();
    let heading = |id| format!("{}{}:{0:#}", BOLD.underline(), language.text(id));
    let usage = heading("help-heading.usage");
    command
        .help_template(format!("{{about-with-newline}}\n{usage} {{usage}}\n\n{{all-args}}{{after-help}}"))
        .term_width(columns().unwrap_or_default())
        .after_help(heading("help-heading.examples") + &examples)
        .subcommand_help_heading(language.text("help-heading.commands"))
        .mut_args(|arg| with_hints(arg, language))
        .mut_subcommands(|subcommand| laid_out(subcommand, language))
}

fn with_hints(arg: Arg, language: Language) -> Arg {
    let mut help = arg.get_help().map(ToString::to_string).unwrap_or_default();
    let is_valued = arg.get_action().takes_values();
    let values: Vec<_> = arg.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
    if !values.is_empty() && !arg.is_hide_possible_values_set() {
        help = language.format("help-with-values", &[("help", &help), ("values", &values.join(", "))]);
    }
    if let ([default], true) = (arg.get_default_values(), is_valued) {
        help = language.format("help-with-default", &[("help", &help), ("value", &default.display())]);
    }
    let arg = match arg.get_index() {
        Some(index) => arg.display_order(index).help_heading(language.text("help-heading.arguments")),
        None => arg.help_heading(language.text("help-heading.options")),
    };
    arg.help(help).hide_possible_values(is_valued).hide_default_value(is_valued)
}
