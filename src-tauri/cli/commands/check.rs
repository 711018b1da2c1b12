//! `trilight check`: probes all three layers now.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use serde_json::Value;
use trilight_engine::app::{CheckRequest, Checked, Saving, SettingsEdit, Target};
use trilight_engine::model::{CallStep, Definition, Transport};

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::output::Output;
use crate::progress::ProgressLine;
use crate::values::Permission;
use crate::{render, values};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("saveable").args(["call", "allow"]).multiple(true))]
#[command(group = clap::ArgGroup::new("target").args(["names", "command", "url"]))]
pub struct Args {
    #[arg(value_name = "NAME", conflicts_with_all = ["command", "url"])]
    names: Vec<String>,
    #[arg(last = true, value_name = "COMMAND", conflicts_with_all = ["url", "config", "save"])]
    command: Vec<String>,
    #[arg(long, conflicts_with_all = ["config", "save"])]
    url: Option<String>,
    #[command(flatten)]
    selection: Selection,
    #[arg(long, value_name = "TOOL")]
    call: Option<String>,
    #[arg(long, value_name = "JSON", requires = "call", value_parser = values::json_object)]
    args: Option<Value>,
    #[arg(long, value_name = "TEXT", requires = "call")]
    expect: Option<String>,
    #[arg(long, conflicts_with = "saveable")]
    no_call: bool,
    #[arg(long, value_name = "KIND", value_delimiter = ',', value_parser = values::permission())]
    allow: Vec<Permission>,
    #[arg(long, requires = "saveable")]
    save: bool,
    #[arg(long)]
    cold: bool,
    #[arg(long)]
    registry: bool,
    #[arg(long, requires = "target", conflicts_with = "no_call")]
    deep: bool,
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    wait: Option<Duration>,
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub async fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let request = args.request()?;
    let (app, language) = (context.app()?, context.language);
    if request.transcripts && !app.settings().transcripts {
        render::warn(&language.text("transcripts-terms"));
        if args.save {
            app.change_settings(&[SettingsEdit::Transcripts(true)])?;
        }
    }
    let progress = ProgressLine::new(language);
    let Checked { results, saved, records_left } = app.check(&request, &|event| progress.show(event)).await?;
    let code = args.output.show(&app, &results)?;
    for (status, saving) in results.statuses.iter().zip(&saved) {
        let name = status.server.name();
        let remark = match saving {
            Saving::Saved => language.format("cli-saved", &[("name", &name)]),
            Saving::ToolUnlisted(tool) => language.format("cli-not-saved", &[("tool", tool), ("name", &name)]),
        };
        render::warn(&remark);
    }
    if let Some(path) = &args.junit {
        args.output.write_junit(&app, &results, path)?;
    }
    if records_left > 0 {
        render::warn(&language.format("records-left", &[("count", &records_left)]));
    }
    Ok(code)
}

impl Args {
    fn request(&self) -> Result<CheckRequest, Failure> {
        let allow: Vec<_> = self.allow.iter().filter_map(Permission::cost).collect();
        Ok(CheckRequest {
            target: self.target()?,
            call: self.step(),
            no_call: self.no_call,
            // The yes to transcripts is a setting, and no one server's.
            save: self.save && (self.call.is_some() || !allow.is_empty()),
            allow,
            transcripts: self.allow.contains(&Permission::Transcripts),
            cold: self.cold,
            registry: self.registry,
            deep: self.deep,
            wait: self.wait,
        })
    }

    fn target(&self) -> Result<Target, Failure> {
        let definition = if let Some((command, args)) = self.command.split_first() {
            Definition { command: Some(command.clone()), args: args.to_vec(), ..Default::default() }
        } else if let Some(url) = &self.url {
            Definition { transport: Transport::Http, url: Some(url.clone()), ..Default::default() }
        } else {
            return Ok(Target::Registered { query: self.selection.query()?, names: self.names.clone() });
        };
        Ok(Target::Unregistered { client: self.selection.client.unwrap_or_default(), definition })
    }

    fn step(&self) -> Option<CallStep> {
        let arguments = self.args.clone().unwrap_or_else(|| serde_json::json!({}));
        Some(CallStep { tool: self.call.clone()?, arguments, expect: self.expect.clone() })
    }
}
