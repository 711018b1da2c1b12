//! `trilight settings`: shows or changes what holds for every server. The window edits the same settings.

use std::process::ExitCode;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use trilight_engine::model::ClientId;
use trilight_engine::model::i18n::Language;
use trilight_engine::stages::clients;

use crate::context::Context;
use crate::failure::Failure;
use crate::{render, values};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "SECONDS", value_parser = values::positive)]
    interval: Option<u32>,
    #[arg(long, value_name = "SECONDS", value_parser = values::count)]
    call_interval: Option<u32>,
    #[arg(long, value_name = "COUNT", value_parser = values::count)]
    daily_calls: Option<u32>,
    #[arg(long, value_name = "CLIENT=SECONDS", value_parser = values::client_limit)]
    limit: Vec<(ClientId, Duration)>,
    #[arg(long, value_name = "BOOL")]
    paused: Option<bool>,
    #[arg(long, value_parser = PossibleValuesParser::new(["system", "en", "ja"]).map(|name| LanguageChoice(name.parse().ok())))]
    language: Option<LanguageChoice>,
}

/// `None` follows the system.
#[derive(Clone, Copy)]
struct LanguageChoice(Option<Language>);

pub fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let engine = context.engine()?;
    let settings = engine.store.update_settings(|settings| {
        settings.probe_interval_s = args.interval.unwrap_or(settings.probe_interval_s);
        settings.call_interval_s = args.call_interval.unwrap_or(settings.call_interval_s);
        settings.daily_call_cap = args.daily_calls.unwrap_or(settings.daily_call_cap);
        settings.paused = args.paused.unwrap_or(settings.paused);
        settings.language = args.language.map_or(settings.language, |LanguageChoice(language)| language);
        let in_ms =
            |(client, limit): &(ClientId, Duration)| (*client, limit.as_millis().try_into().unwrap_or(u32::MAX));
        settings.limits_ms.extend(args.limit.iter().map(in_ms));
    })?;
    for (client, _) in args.limit.iter().filter(|(client, _)| !clients::limit_is_assumed(*client)) {
        render::warn(&engine.language().format("cli-limit-known", &[("client", &client.title())]));
    }
    render::print_json(&settings)?;
    Ok(ExitCode::SUCCESS)
}
