//! Puts the help texts from the Fluent files on the commands.
//!
//! A command has `help-COMMAND`, with an `.examples` attribute. An argument has `help-COMMAND-ARGUMENT`, or
//! `help-ARGUMENT` where it means the same in every command.

use clap::{Arg, Command};
use trilight_engine::i18n::Language;

use crate::render::{BOLD, columns};

pub fn worded(mut command: Command, language: Language) -> Command {
    // Adds `--help` and `--version`, so that they are worded too.
    command.build();
    with_words(command, language)
}

fn with_words(command: Command, language: Language) -> Command {
    let name = command.get_name().to_owned();
    let examples = language.text(&format!("help-{name}.examples"));
    let examples: String = examples.lines().map(|line| format!("\n  {line}")).collect();
    let heading = |id| format!("{}{}:{0:#}", BOLD.underline(), language.text(id));
    let (usage, examples_heading) = (heading("help-heading.usage"), heading("help-heading.examples"));
    command
        .about(language.text(&format!("help-{name}")))
        .help_template(format!("{{about-with-newline}}\n{usage} {{usage}}\n\n{{all-args}}{{after-help}}"))
        .term_width(columns().unwrap_or_default())
        .after_help(examples_heading + &examples)
        .subcommand_help_heading(language.text("help-heading.commands"))
        .mut_args(|arg| arg_with_words(arg, &name, language))
        .mut_subcommands(|subcommand| with_words(subcommand, language))
}

fn arg_with_words(arg: Arg, command: &str, language: Language) -> Arg {
    let id = arg.get_id().as_str().replace('_', "-");
    let own = format!("help-{command}-{id}");
    let mut help = language.text(&if language.has(&own) { own } else { format!("help-{id}") });
    let (is_valued, index) = (arg.get_action().takes_values(), arg.get_index());
    let values: Vec<_> = arg.get_possible_values().iter().map(|value| value.get_name().to_owned()).collect();
    if !values.is_empty() && !arg.is_hide_possible_values_set() {
        help = language.format("help-with-values", &[("help", &help), ("values", &values.join(", "))]);
    }
    if let ([default], true) = (arg.get_default_values(), is_valued) {
        help = language.format("help-with-default", &[("help", &help), ("value", &default.display())]);
    }
    let arg = match index {
        Some(index) => arg.display_order(index).help_heading(language.text("help-heading.arguments")),
        None => arg.help_heading(language.text("help-heading.options")),
    };
    arg.help(help).long_help(None).hide_possible_values(is_valued).hide_default_value(is_valued)
}
