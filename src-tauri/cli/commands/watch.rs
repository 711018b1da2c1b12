//! `trilight watch`: the monitor without a window.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::process::ExitCode;
use std::time::Duration;

use chrono::Local;
use tokio::net::TcpListener;
use trilight_engine::app::monitor::{Event, MonitorOptions, Role, metrics};
use trilight_engine::app::report::summary;
use trilight_engine::app::{App, Status, Survey};
use trilight_engine::model::i18n::Language;

use crate::context::{Context, Selection};
use crate::failure::Failure;
use crate::render::{self, BOLD, Cell, DIM};
use crate::values;

#[derive(clap::Args)]
pub struct Args {
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    interval: Option<Duration>,
    #[arg(long, value_name = "ADDRESS:PORT", value_parser = values::address)]
    metrics: Option<SocketAddr>,
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    wait: Option<Duration>,
    #[command(flatten)]
    selection: Selection,
    #[arg(long)]
    json: bool,
}

pub async fn run(args: Args, context: &mut Context) -> Result<ExitCode, Failure> {
    let (query, interval, wait) = (args.selection.query()?, args.interval, args.wait);
    let (app, language) = (context.app()?, context.language);
    let options = MonitorOptions { query, interval, wait, probe_at_start: true, silent: true, needs_consent: false };
    let (monitor, monitoring, mut events) = app.watch(options);
    if let Some(address) = args.metrics {
        let refused =
            |cause| Failure::Worded(language.format("failure-listen", &[("address", &address), ("cause", &cause)]));
        tokio::spawn(metrics::serve(TcpListener::bind(address).await.map_err(refused)?, monitor));
    }
    let mut printer = Printer { app, language, args, said: HashSet::new() };
    let printing = async {
        while let Some(event) = events.recv().await {
            printer.show(event)?;
        }
        Ok::<_, std::io::Error>(())
    };
    tokio::select! {
        () = monitoring => Ok(ExitCode::SUCCESS),
        _ = tokio::signal::ctrl_c() => Ok(ExitCode::SUCCESS),
        printed = printing => match printed {
            Err(fault) if fault.kind() != ErrorKind::BrokenPipe => Err(Failure::Output(fault)),
            _ => Ok(ExitCode::SUCCESS),
        },
    }
}

struct Printer {
    app: App,
    language: Language,
    args: Args,
    /// The remarks that held at the last survey, so that each is made once.
    said: HashSet<String>,
}

impl Printer {
    fn show(&mut self, event: Event) -> std::io::Result<()> {
        match event {
            Event::Probed(status) => {
                render::try_print(&self.line(&status)?)?;
                let troubles = self.app.warnings().into_iter();
                troubles.filter(|remark| self.said.insert(remark.clone())).for_each(|remark| render::warn(&remark));
            }
            Event::Surveyed(survey) => {
                let remarks = self.remarks(&survey);
                remarks.iter().filter(|remark| !self.said.contains(*remark)).for_each(|remark| render::warn(remark));
                self.said = remarks.into_iter().collect();
            }
            Event::Role(Role::Following) => render::warn(&self.language.text("cli-following")),
            Event::Role(Role::Leading) | Event::Changed | Event::Notice(_) => {}
        }
        Ok(())
    }

    fn line(&self, status: &Status) -> serde_json::Result<String> {
        if self.args.json {
            return Ok(render::json_line(&serde_json::to_string(&self.app.report_entry(status))?));
        }
        let [launch, tools, call] = status.layers().states().map(|state| render::light(state, self.language));
        let time = Cell::styled(&Local::now().format("%m-%d %H:%M:%S").to_string(), DIM);
        let (name, client) = (Cell::styled(status.server.name(), BOLD), status.server.plan.client.title());
        Ok(format!(
            "{time}  {launch}  {tools}  {call}  {name} · {client}: {}\n",
            Cell::plain(summary(status, self.language))
        ))
    }

    /// What the result lines never show: the plan, and what keeps a server from being probed.
    fn remarks(&self, survey: &Survey) -> Vec<String> {
        let (settings, language) = (self.app.settings(), self.language);
        let seconds = self.args.interval.map_or(settings.probe_interval_s.into(), |interval| interval.as_secs_f64());
        let interval = language.format("duration-s", &[("n", &seconds)]);
        let count = survey.servers.iter().filter(|server| server.is_scheduled()).count();
        let plan = if settings.paused {
            language.text("cli-watching-paused")
        } else {
            let is_fixed = self.args.interval.is_some() || settings.has_fixed_interval();
            let id = if is_fixed { "cli-watching" } else { "cli-watching-automatic" };
            language.format(id, &[("count", &count), ("total", &survey.servers.len()), ("interval", &interval)])
        };
        let of_files =
            survey.files.iter().flat_map(|file| &file.findings).map(|finding| language.wording(finding).message);
        let held = survey.servers.iter().filter(|server| server.hold.is_some() && !server.dormant);
        let held =
            held.map(|server| format!("{}: {}", server.id, summary(&Status::unprobed(server.clone()), language)));
        [plan].into_iter().chain(of_files).chain(held).chain(self.app.warnings()).collect()
    }
}
