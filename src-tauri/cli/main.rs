//! The `trilight` program: the same engine as the window, for a terminal or CI.

mod commands;
mod context;
mod failure;
mod help;
mod mcp;
mod output;
mod progress;
mod question;
mod render;
mod usage;
mod values;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use trilight_engine::model::machine::{Frontend, Machine};

use self::commands::{
    accept, approve, bundle, check, completions, explain, fix, history, list, login, logout, prove, schema, set,
    settings, status, undo, watch, wrap,
};
use self::context::Context;
use self::failure::Failure;

// Help texts are the Fluent messages `help-COMMAND` and `help-ARGUMENT`; see `help`.
#[derive(Parser)]
#[command(name = "trilight", version, arg_required_else_help = true, disable_help_subcommand = true)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    List(list::Args),
    Check(check::Args),
    Status(status::Args),
    Prove(prove::Args),
    Approve(approve::Args),
    Login(login::Args),
    Logout(logout::Args),
    Accept(accept::Args),
    Watch(watch::Args),
    History(history::Args),
    Usage(commands::usage::Args),
    Fix(fix::Args),
    Undo(undo::Args),
    Bundle(bundle::Args),
    Set(set::Args),
    Settings(settings::Args),
    Mcp(commands::mcp::Args),
    Wrap(wrap::Args),
    Explain(explain::Args),
    Schema,
    Completions(completions::Args),
}

impl Command {
    async fn run(self, context: &mut Context) -> Result<ExitCode, Failure> {
        match self {
            Self::List(args) => list::run(args, context),
            Self::Check(args) => check::run(args, context).await,
            Self::Status(args) => status::run(args, context),
            Self::Prove(args) => prove::run(args, context).await,
            Self::Approve(args) => approve::run(args, context),
            Self::Login(args) => login::run(args, context).await,
            Self::Logout(args) => logout::run(args, context).await,
            Self::Accept(args) => accept::run(args, context),
            Self::Watch(args) => watch::run(args, context).await,
            Self::History(args) => history::run(args, context),
            Self::Usage(args) => commands::usage::run(args, context),
            Self::Fix(args) => fix::run(args, context).await,
            Self::Undo(args) => undo::run(args, context),
            Self::Bundle(args) => bundle::run(args, context).await,
            Self::Set(args) => set::run(args, context),
            Self::Settings(args) => settings::run(args, context),
            Self::Mcp(args) => commands::mcp::run(args, context).await,
            Self::Wrap(args) => wrap::run(args, context).await,
            Self::Explain(args) => explain::run(&args, context),
            Self::Schema => schema::run(),
            Self::Completions(args) => completions::run(&args, context),
        }
    }
}

fn main() -> ExitCode {
    #[cfg(windows)]
    trilight_engine::serve::stand_in::become_stand_in_if_placed_as_one();
    trilight_engine::app::become_guardian_if_asked();
    trilight_engine::serve::samples::serve_if_asked();
    let machine = Machine::current(Frontend::Terminal).inspect(trilight_engine::app::start_log);
    let mut context = Context::new(machine);
    let cli: Cli = match usage::parse(&mut context) {
        Ok(cli) => cli,
        Err(failure) => return failure.report(context.language),
    };
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(8).build();
    let result = runtime.map_err(Failure::Runtime).and_then(|runtime| {
        let result = runtime.block_on(cli.command.run(&mut context));
        // A blocked read of stdin would keep an orderly shutdown waiting for ever.
        runtime.shutdown_background();
        result
    });
    result.unwrap_or_else(|failure| failure.report(context.language))
}
