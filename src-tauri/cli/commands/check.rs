//! `trilight check`: probes all three layers now.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use trilight_engine::engine::{CallPolicy, Engine, Outcome, ProbeOptions, Status, Survey, Trigger};
use trilight_engine::model::{CallStep, Cost, Definition, Transport};
use trilight_engine::stages::clients;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::output::Output;
use crate::progress::ProgressLine;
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
    #[arg(long, value_name = "COST", value_delimiter = ',', value_parser = values::cost())]
    allow: Vec<Cost>,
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
    #[command(flatten)]
    output: Output,
}

pub async fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let _ready = trilight_engine::stages::process::get_ready();
    let (engine, survey) = args.servers(context)?;
    let options = args.options();
    let progress = ProgressLine::new(survey.servers.len(), context.language);
    let outcomes = engine.probe(&survey.servers, &options, &|server, step| progress.show(server, step)).await;
    drop(progress);
    let remarks = if args.save { args.save(&engine, &survey, &outcomes)? } else { Vec::new() };
    let mut deep = Vec::new();
    for server in survey.servers.iter().filter(|_| args.deep) {
        deep.push(engine.deep_check(server, args.wait).await);
    }
    engine.tidy();
    let statuses: Vec<_> =
        survey.servers.iter().cloned().zip(outcomes).map(|(server, outcome)| Status::after(server, outcome)).collect();
    let status = args.output.show(&engine, &survey, &statuses, &deep, true)?;
    remarks.iter().for_each(|remark| render::warn(remark));
    Ok(status)
}

impl Args {
    fn servers(&self, context: &mut Context) -> Result<(Arc<Engine>, Survey), Failure> {
        if let Some(definition) = self.unregistered() {
            let engine = context.engine()?;
            let server = engine.adopt(clients::unregistered(self.selection.client.unwrap_or_default(), definition));
            return Ok((engine, Survey { servers: vec![Arc::new(server)], ..Survey::default() }));
        }
        let (engine, mut survey) = context.survey(&self.selection)?;
        if self.save {
            self.names.iter().try_for_each(|name| survey.only(name).map(drop))?;
        }
        survey.narrow_to(&self.names)?;
        // A tool of that name could do anything on a server that the user did not have in mind.
        if (self.save || self.call.is_some()) && self.names.is_empty() && survey.servers.len() > 1 {
            return Err(Failure::Worded(context.language.text("failure-name-needed")));
        }
        Ok((engine, survey))
    }

    fn unregistered(&self) -> Option<Definition> {
        match (self.command.split_first(), &self.url) {
            (Some((command, args)), _) => {
                Some(Definition { command: Some(command.clone()), args: args.to_vec(), ..Default::default() })
            }
            (None, Some(url)) => {
                Some(Definition { transport: Transport::Http, url: Some(url.clone()), ..Default::default() })
            }
            (None, None) => None,
        }
    }

    fn step(&self) -> Option<CallStep> {
        let arguments = self.args.clone().unwrap_or_else(|| serde_json::json!({}));
        Some(CallStep { tool: self.call.clone()?, arguments, expect: self.expect.clone() })
    }

    fn options(&self) -> ProbeOptions {
        let unregistered = self.unregistered().is_some();
        let chosen = self.step().map(|step| CallPolicy::Exactly(vec![step]));
        ProbeOptions {
            trigger: if self.names.is_empty() && !unregistered { Trigger::Sweep } else { Trigger::Named },
            call: if self.no_call { CallPolicy::Never } else { chosen.unwrap_or_default() },
            allow: self.allow.clone(),
            cold: self.cold,
            registry: self.registry,
            wait: self.wait,
            unrecorded: unregistered,
        }
    }

    /// Says for each server what became of it.
    fn save(&self, engine: &Engine, survey: &Survey, outcomes: &[Outcome]) -> Result<Vec<String>, Failure> {
        let (language, mut remarks) = (engine.language(), Vec::new());
        for (server, outcome) in survey.servers.iter().zip(outcomes) {
            let tools = outcome.verdict().map(|verdict| &verdict.details.tools).filter(|tools| !tools.is_empty());
            let unlisted =
                |tool: &&String| tools.is_some_and(|tools| tools.iter().all(|listed| listed.name.as_str() != *tool));
            if let Some(tool) = self.call.as_ref().filter(unlisted) {
                remarks.push(language.format("cli-not-saved", &[("tool", tool), ("name", &server.name())]));
                continue;
            }
            engine.save_check(server, |check| {
                check.steps = self.step().map_or(std::mem::take(&mut check.steps), |step| vec![step]);
                check.allowed.extend(&self.allow);
                check.allowed.sort();
                check.allowed.dedup();
            })?;
            remarks.push(language.format("cli-saved", &[("name", &server.name())]));
        }
        Ok(remarks)
    }
}
