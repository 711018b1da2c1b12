//! Puts the help texts from the Fluent files on the commands.
//!
//! A command has `help-COMMAND`, with an `.examples` attribute. An argument has `help-COMMAND-ARGUMENT`, or
//! `help-ARGUMENT` where it means the same in every command.

use clap::{Arg, Command};
use trilight_engine::model::i18n::Language;

use crate::render::{BOLD, columns, wrapped_to};

/// With fewer columns beside a flag, its text goes on the next line.
const ROOM_FOR_A_TEXT: usize = 36;
const NEXT_LINE_INDENT: usize = 10;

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
    let names = command.get_subcommands().map(|subcommand| subcommand.get_name().len() + 4);
    let column = command.get_arguments().map(|arg| arg.to_string().len() + 8).chain(names).max().unwrap_or_default();
    let is_cramped = columns().is_some_and(|columns| columns < column + ROOM_FOR_A_TEXT);
    let indent = if is_cramped { NEXT_LINE_INDENT } else { column };
    // clap breaks lines at spaces alone, and Japanese has few.
    let fitted = |text: String| wrapped_to(columns().map(|columns| columns.saturating_sub(indent)), "", &text);
    let about = |command: &Command| fitted(command.get_about().map(ToString::to_string).unwrap_or_default());
    command
        .help_template(format!("{{about-with-newline}}\n{usage} {{usage}}\n\n{{all-args}}{{after-help}}"))
        .next_line_help(is_cramped)
        .after_help(heading("help-heading.examples") + &examples)
        .subcommand_help_heading(language.text("help-heading.commands"))
        .mut_args(|arg| with_hints(arg, language, fitted))
        .mut_subcommands(|subcommand| {
            let about = about(&subcommand);
            laid_out(subcommand.about(about), language)
        })
}

fn with_hints(arg: Arg, language: Language, fitted: impl Fn(String) -> String) -> Arg {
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
    arg.help(fitted(help)).hide_possible_values(is_valued).hide_default_value(is_valued)
}
