//! A report for a model to read: worst first, of a bounded size, and with a server's words marked as quoted.

use rmcp::model::CallToolResult;
use serde::Serialize;
use serde_json::Value;
use trilight_engine::app::report::{Headline, Report, ServerEntry, WordedFinding};
use trilight_engine::app::{App, Results, Survey};
use trilight_engine::model::Layer;
use trilight_engine::serve::tool_result;

use crate::failure::Failure;
use crate::render::one_line;

/// Of the servers' entries together. Clients cut or refuse an answer that is much longer.
const MOST_BYTES: usize = 40_000;
const MOST_TOOL_NAMES: usize = 40;
const MOST_FILES: usize = 10;

#[derive(Serialize)]
struct Answer {
    /// Says which parts are other people's words. A client may show a model this document, and not the text.
    notice: String,
    #[serde(flatten)]
    report: Report,
    /// The summary counts what is left out too.
    left_out: LeftOut,
}

#[derive(Default, Serialize)]
struct LeftOut {
    servers: usize,
    tool_names: usize,
    faulty_files: usize,
}

pub fn report(app: &App, results: &Results) -> Result<CallToolResult, Failure> {
    let mut report = app.report(results, false);
    let left_out = shorten(&mut report);
    let answer = Answer { notice: app.language().text("mcp-notice"), report, left_out };
    let mut result = tool_result([answer.text(app, &results.survey)], false);
    result.structured_content = Some(serde_json::to_value(&answer).map_err(|fault| Failure::Output(fault.into()))?);
    Ok(result)
}

fn shorten(report: &mut Report) -> LeftOut {
    let mut left_out = LeftOut::default();
    report.files.retain(|file| !file.findings.is_empty());
    left_out.faulty_files = keep_first(&mut report.files, MOST_FILES);

    report.servers.sort_by_key(|server| server.status);
    let (mut bytes, mut fitting) = (0, 0);
    for server in &mut report.servers {
        if bytes > MOST_BYTES {
            break;
        }
        left_out.tool_names += keep_first(&mut server.tools, MOST_TOOL_NAMES);
        bytes += serde_json::to_vec(server).map_or(0, |json| json.len());
        fitting += 1;
    }
    left_out.servers = keep_first(&mut report.servers, fitting);
    left_out
}

/// Gives how many were dropped.
fn keep_first<T>(items: &mut Vec<T>, most: usize) -> usize {
    let dropped = items.len().saturating_sub(most);
    items.truncate(most);
    dropped
}

impl Answer {
    fn text(&self, app: &App, survey: &Survey) -> String {
        let (report, language) = (&self.report, app.language());
        let headline = Headline::new(report.summary, survey, app.machine(), language);
        let mut lines = vec![headline.title, self.notice.clone()];
        for file in &report.files {
            lines.push(quoted(&file.path));
            lines.extend(file.findings.iter().flat_map(|finding| finding_lines(finding, app)));
        }
        for server in &report.servers {
            lines.push(server_line(server));
            lines.extend(server.findings.iter().flat_map(|finding| finding_lines(finding, app)));
        }
        if self.left_out.servers > 0 {
            lines.push(language.format("mcp-left-out", &[("count", &self.left_out.servers)]));
        }
        lines.extend(report.warnings.iter().cloned());
        // Nothing from outside can then begin a line, where it would pass for Trilight's own.
        lines.iter().map(|line| one_line(line) + "\n").collect()
    }
}

fn server_line(server: &ServerEntry) -> String {
    let lights = Layer::ALL.map(|layer| format!("{layer} {}", server.measures.layers.get(layer).state));
    format!("{}: {} ({})", quoted(&server.id), server.status, lights.join(", "))
}

fn finding_lines(finding: &WordedFinding, app: &App) -> Vec<String> {
    let mut lines = vec![format!("  [{}] {}", finding.code, finding.message)];
    lines.extend(finding.evidence.iter().map(|evidence| format!("    > {}", quoted(evidence.as_str()))));
    lines.extend(finding.remedy.iter().map(|remedy| format!("    → {remedy}")));
    lines.extend(finding.command.iter().map(|words| format!("    $ {}", app.shell_line(words))));
    lines
}

/// As a JSON string, whose quotes the text cannot close.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
