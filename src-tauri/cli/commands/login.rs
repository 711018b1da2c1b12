//! `trilight login`: signs Trilight in to a remote server, in the user's browser.

use std::process::ExitCode;

use tokio::io::{AsyncBufReadExt, BufReader};
use trilight_engine::app::{LoginFailure, LoginOptions, PendingLogin};
use trilight_engine::model::i18n::Language;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::render::{self, one_line};

/// Not a flag, which other users could read in the list of processes.
const SECRET_VARIABLE: &str = "TRILIGHT_CLIENT_SECRET";

#[derive(clap::Args)]
pub struct Args {
    name: String,
    #[command(flatten)]
    selection: Selection,
    #[arg(long)]
    no_browser: bool,
    #[arg(long)]
    port: Option<u16>,
    #[arg(long, value_name = "ID")]
    client_id: Option<String>,
    #[arg(long, value_name = "URL", conflicts_with = "client_id")]
    client_metadata: Option<String>,
}

pub async fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let Args { name, selection, no_browser, port, client_id, client_metadata } = args;
    let app = context.app()?;
    let language = context.language;
    let failed = |failure: LoginFailure| Failure::Worded(failure.message(language));

    let server = app.server_to_log_in(&selection.query()?, &name)?;
    let client_secret = app.machine().env.get(SECRET_VARIABLE).map(str::to_owned);
    let options = LoginOptions { client_id, client_secret, client_metadata, port };
    let login = app.begin_login(&server, options).await.map_err(failed)?;

    let has_browser = !no_browser && open::that_detached(login.address()).is_ok();
    render::tell(&language.text(if has_browser { "login-opened" } else { "login-open" }));
    render::print(&format!("{}\n", login.address()))?;
    let pasted = async { if has_browser { std::future::pending().await } else { paste(&login, language).await } };
    let storage = login.finish(pasted).await.map_err(failed)?;

    let folder = app.machine().abbreviate(&app.machine().sign_in_folder());
    let done = language.format("login-done", &[("name", &name)]);
    let kept = language.format(&format!("login-kept.{storage}"), &[("folder", &folder)]);
    render::print(&format!("{}\n{}\n", one_line(&done), one_line(&kept)))?;
    Ok(ExitCode::SUCCESS)
}

/// Over SSH the browser cannot reach this machine's loopback, so the user brings its last address here.
async fn paste(login: &PendingLogin, language: Language) -> String {
    let mut lines = BufReader::new(tokio::io::stdin()).lines();
    while let Ok(Some(line)) = lines.next_line().await {
        if login.is_answered_by(&line) {
            return line;
        }
        render::warn(&language.text("login-wrong-address"));
    }
    std::future::pending().await
}
