//! The report and the exit status that `list`, `check` and `status` share.

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use trilight_engine::app::{App, Results};

use crate::failure::Failure;
use crate::render::{self, Junit, Listing};

#[derive(clap::Args)]
pub struct Output {
    #[arg(long)]
    pub json: bool,
    #[arg(long, short)]
    verbose: bool,
    #[arg(long)]
    strict: bool,
}

impl Output {
    pub fn show(&self, app: &App, results: &Results) -> Result<ExitCode, Failure> {
        if self.json {
            render::print_json(&app.report(results, self.verbose))?;
        } else {
            self.print_text(app, results)?;
        }
        for warning in app.warnings() {
            render::warn(&warning);
        }
        Ok(exit_code(results.fails(self.strict)))
    }

    pub fn write_junit(&self, app: &App, results: &Results, path: &Path) -> Result<(), Failure> {
        let xml = Junit::new(results, self.strict, app.language()).to_string();
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, xml));
        written.map_err(|cause| Failure::Write { path: path.to_owned(), cause })
    }

    fn print_text(&self, app: &App, results: &Results) -> Result<(), Failure> {
        let Results { survey, statuses, deep, probed } = results;
        let (machine, language) = (app.machine(), app.language());
        let listing = Listing { app, survey, statuses, probed: *probed, verbose: self.verbose, machine, language };
        render::print(&listing.to_string())?;
        for (status, check) in statuses.iter().zip(deep) {
            render::print(&render::deep_check(status.server.name(), check, language))?;
        }
        Ok(())
    }
}

pub fn exit_code(failed: bool) -> ExitCode {
    if failed { ExitCode::from(1) } else { ExitCode::SUCCESS }
}
