//! `trilight schema`: the JSON Schema of the report.

use std::process::ExitCode;

use trilight_engine::app::report::Report;

use crate::failure::Failure;
use crate::render;

pub fn run() -> Result<ExitCode, Failure> {
    render::print_json(&Report::json_schema())?;
    Ok(ExitCode::SUCCESS)
}
