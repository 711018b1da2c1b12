//! The `trilight-desktop` program: a window, a tray icon and notifications around the engine's monitor.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod demo;
mod failure;
mod login;
mod native;
mod notifications;
mod page;
mod relay;
mod shell;
mod start;
mod tray;
#[cfg(test)]
mod typescript;
mod window;

use std::process::ExitCode;

use clap::{Arg, ArgAction, Command};
use trilight_engine::model::i18n::Language;
use trilight_engine::model::machine::{Frontend, Machine};

fn main() -> ExitCode {
    trilight_engine::app::become_guardian_if_asked();
    trilight_engine::serve::samples::serve_if_asked();

    let machine = Machine::current(Frontend::Desktop);
    let language = machine.as_ref().map(Language::of).unwrap_or_default();
    let flag = |name: &'static str| {
        Arg::new(name).long(name).action(ArgAction::SetTrue).help(language.text(&format!("desktop-help.{name}")))
    };
    let arguments = Command::new("trilight-desktop")
        .version(env!("CARGO_PKG_VERSION"))
        .about(language.text("desktop-help"))
        .args([flag("demo"), flag("hidden")])
        .get_matches();
    let options = start::Options { demo: arguments.get_flag("demo"), hidden: arguments.get_flag("hidden") };

    match machine.map_err(Into::into).and_then(|machine| start::run(machine, options)) {
        Ok(code) => code,
        Err(failure) => {
            failure::tell(failure.message(language));
            ExitCode::from(2)
        }
    }
}
