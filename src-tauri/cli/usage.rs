//! Reads the command line, and says what is wrong with it in the user's language.

use std::error::Error as _;

use clap::error::{ContextKind, ErrorKind};
use clap::{Error, Parser};
use trilight_engine::model::i18n::Language;

use crate::context::Context;
use crate::failure::Failure;
use crate::help;
use crate::values::Expected;

/// The texts are looked up only when the arguments call for help or are wrong.
pub fn parse<Cli: Parser>(context: &mut Context) -> Result<Cli, Failure> {
    Cli::try_parse().or_else(|fault| {
        context.follow_settings();
        if let Some(message) = complaint(&fault, context.language) {
            return Err(Failure::Worded(message));
        }
        let described = help::described(Cli::command(), context.language);
        let matches = help::laid_out(described, context.language).get_matches();
        Ok(Cli::from_arg_matches(&matches).unwrap_or_else(|fault| fault.exit()))
    })
}

/// `None` where clap has the last word: help, the version, and faults too rare to have a message.
fn complaint(fault: &Error, language: Language) -> Option<String> {
    let part = |kind| fault.get(kind).map(ToString::to_string).filter(|text| !text.is_empty());
    let (argument, value) = (part(ContextKind::InvalidArg), part(ContextKind::InvalidValue));
    let other = part(ContextKind::PriorArg);
    let id = match fault.kind() {
        ErrorKind::InvalidSubcommand => "usage-command",
        ErrorKind::UnknownArgument => "usage-unknown",
        ErrorKind::MissingRequiredArgument => "usage-missing",
        ErrorKind::ArgumentConflict if other == argument => "usage-twice",
        ErrorKind::ArgumentConflict if other.is_some() => "usage-conflict",
        ErrorKind::InvalidValue if value.is_none() => "usage-no-value",
        ErrorKind::InvalidValue | ErrorKind::ValueValidation | ErrorKind::TooManyValues => "usage-value",
        _ => return None,
    };
    let argument = argument.or(part(ContextKind::InvalidSubcommand))?;
    let (value, other) = (value.unwrap_or_default(), other.unwrap_or_default());
    let mut lines = vec![language.format(id, &[("argument", &argument), ("value", &value), ("other", &other)])];
    let expected = fault.source().and_then(|cause| cause.downcast_ref());
    lines.extend(expected.map(|Expected(id)| language.text(id)));
    lines.extend(part(ContextKind::ValidValue).map(|values| language.format("usage-values", &[("values", &values)])));
    let alike = [ContextKind::SuggestedSubcommand, ContextKind::SuggestedArg, ContextKind::SuggestedValue];
    lines.extend(alike.into_iter().find_map(part).map(|alike| language.format("usage-alike", &[("alike", &alike)])));
    lines.push(language.text("usage-more"));
    Some(lines.join("\n  "))
}
