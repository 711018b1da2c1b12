//! `trilight settings`: shows or changes what holds for every server. The window edits the same settings.

use std::process::ExitCode;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use trilight_engine::app::{SettingsEdit, limit_is_assumed};
use trilight_engine::model::ClientId;
use trilight_engine::model::i18n::Language;

use crate::context::Context;
use crate::failure::Failure;
use crate::values::Permission;
use crate::{render, values};

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "SECONDS", value_parser = interval)]
    interval: Option<IntervalChoice>,
    #[arg(long, value_name = "SECONDS", value_parser = values::count)]
    call_interval: Option<u32>,
    #[arg(long, value_name = "COUNT", value_parser = values::count)]
    daily_calls: Option<u32>,
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = values::permission())]
    allow: Vec<Permission>,
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = values::permission())]
    deny: Vec<Permission>,
    #[arg(long, value_name = "CLIENT=SECONDS", value_parser = values::client_limit)]
    limit: Vec<(ClientId, Duration)>,
    #[arg(long, value_name = "BOOL")]
    paused: Option<bool>,
    #[arg(long, value_name = "BOOL")]
    observer: Option<bool>,
    #[arg(long, value_parser = PossibleValuesParser::new(["system", "en", "ja"]).map(|name| LanguageChoice(name.parse().ok())))]
    language: Option<LanguageChoice>,
    // The settings are JSON either way, and a script may pass this to every command.
    #[arg(long)]
    json: bool,
}

/// `None` leaves it to Trilight.
#[derive(Clone, Copy)]
struct IntervalChoice(Option<u32>);

fn interval(text: &str) -> Result<IntervalChoice, values::Expected> {
    let seconds = if text == "auto" { None } else { Some(values::positive(text)?) };
    Ok(IntervalChoice(seconds))
}

/// `None` follows the system.
#[derive(Clone, Copy)]
struct LanguageChoice(Option<Language>);

pub fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let app = context.app()?;
    let settings = app.change_settings(&args.edits())?;
    for (client, _) in args.limit.iter().filter(|(client, _)| !limit_is_assumed(*client)) {
        render::warn(&app.language().format("cli-limit-known", &[("client", &client.title())]));
    }
    if settings.transcripts && args.allow.contains(&Permission::Transcripts) {
        render::warn(&app.language().text("transcripts-terms"));
    }
    render::print_json(&settings)?;
    Ok(ExitCode::SUCCESS)
}

impl Args {
    fn edits(&self) -> Vec<SettingsEdit> {
        let asked = [
            self.interval.map(|IntervalChoice(seconds)| SettingsEdit::ProbeSeconds(seconds)),
            self.call_interval.map(SettingsEdit::CallSeconds),
            self.daily_calls.map(SettingsEdit::DailyCallCap),
            self.paused.map(SettingsEdit::Paused),
            self.observer.map(SettingsEdit::Observer),
            self.language.map(|LanguageChoice(language)| SettingsEdit::Language(language)),
        ];
        let mut edits: Vec<_> = asked.into_iter().flatten().collect();
        edits.extend(self.allow.iter().map(|kind| permit(*kind, true)));
        edits.extend(self.deny.iter().map(|kind| permit(*kind, false)));
        for (client, limit) in &self.limit {
            let ms = limit.as_millis().try_into().unwrap_or(u32::MAX);
            edits.push(SettingsEdit::LimitMs(*client, Some(ms)));
        }
        edits
    }
}

fn permit(kind: Permission, allowed: bool) -> SettingsEdit {
    match kind {
        Permission::Calls(cost) => SettingsEdit::Allowed(cost, allowed),
        Permission::Transcripts => SettingsEdit::Transcripts(allowed),
    }
}
