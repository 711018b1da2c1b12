//! Makes a verdict, which may be stored and shown, of a probe's raw evidence and its diagnosis.

use serde_json::Value;

use crate::model::redact::{Redacted, Redactor};
use crate::model::{
    CallChoice, CallEvidence, Case, Channel, Details, Diagnosis, Evidence, Layer, Layers, Light, State, ToolSummary,
    TranscriptLine, Verdict, milliseconds,
};

const LONGEST_NAME: usize = 300;
const LONGEST_DESCRIPTION: usize = 1000;
/// Past this much, the remaining tools are kept by name alone.
const SCHEMA_BYTES_KEPT: usize = 512 * 1024;

pub(super) fn verdict(case: &Case<'_>, diagnosis: &Diagnosis, redactor: &Redactor) -> Verdict {
    let Case { evidence, plan, .. } = case;
    let name = |raw: &str| redactor.text(raw).clipped(LONGEST_NAME);
    let handshake_ms =
        |evidence: &Evidence| evidence.handshake.as_ref().ok().map(|handshake| milliseconds(handshake.took));
    let handshake = evidence.handshake.as_ref().ok();
    let listing = evidence.listing.as_ref().and_then(|listing| listing.as_ref().ok());
    let light = |layer| {
        let state = *diagnosis.states.get(layer);
        let depth = (layer == Layer::Call && state.works()).then(|| diagnosis.depth.unwrap_or_default());
        let source = match &evidence.choice {
            Some(CallChoice::Make(call)) if layer == Layer::Call && state != State::Skipped => Some(call.source),
            _ => None,
        };
        Light { state, at: (state != State::Skipped).then_some(evidence.at), depth, source }
    };
    let line = |TranscriptLine { ms, channel, text }: &TranscriptLine<String>| TranscriptLine {
        ms: *ms,
        channel: *channel,
        text: redactor.output(text).clipped(LONGEST_DESCRIPTION),
    };
    let details = Details {
        tools: summaries(&case.kept_tools(), redactor),
        tool_list_bytes: listing.and_then(|listing| listing.bytes.try_into().ok()),
        server_info: handshake.and_then(|it| {
            Some(name(
                format!("{} {}", it.server_name.as_ref()?, it.server_version.as_deref().unwrap_or_default()).trim(),
            ))
        }),
        recipe: case.traits.recipe.clone(),
        awaits_permission: match evidence.choice {
            Some(CallChoice::NeedsPermission { cost, .. }) => Some(cost),
            _ => None,
        },
        observer: plan.process().map(|_| evidence.observation.used),
        memory_kib: evidence.aftermath.memory_bytes.and_then(|bytes| (bytes / 1024).try_into().ok()),
        steps: evidence.steps.clone(),
        transcript: lines_worth_keeping(evidence, diagnosis).map(line).collect(),
        ..Details::default()
    };
    let mut findings: Vec<_> = diagnosis.findings.iter().map(|raw| redactor.finding(raw)).collect();
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    Verdict {
        at: evidence.at,
        layers: Layers::from_fn(light),
        handshake_ms: handshake_ms(evidence),
        ready_ms: listing.map(|listing| milliseconds(listing.ready)),
        cold_ms: case.cold.and_then(handshake_ms),
        failed_ms: handshake.is_none().then(|| end_of_start_ms(evidence)),
        limit: plan.limit.clone(),
        protocol: handshake.map(|handshake| name(&handshake.revision)),
        called: evidence.calls.first().map(|call| name(&call.tool)),
        findings,
        details,
    }
}

/// What a server logs while it gives a good answer tells of no fault, and may be that answer.
fn lines_worth_keeping<'a>(
    evidence: &'a Evidence,
    diagnosis: &Diagnosis,
) -> impl Iterator<Item = &'a TranscriptLine<String>> {
    let is_answered = |call: &CallEvidence| call.answer.as_ref().is_ok_and(|result| result["isError"] != true);
    let is_quoted = diagnosis.findings.iter().any(|raw| raw.layer == Some(Layer::Call) && raw.evidence.is_some());
    let is_good = evidence.calls.iter().all(is_answered) && !is_quoted;
    let is_call = |line: &TranscriptLine<String>| line.channel == Channel::Sent && line.text.contains(" tools/call ");
    let first_call = evidence.transcript.iter().position(is_call).filter(|_| is_good).unwrap_or(usize::MAX);
    let is_output = |line: &TranscriptLine<String>| {
        matches!(line.channel, Channel::Stderr | Channel::Stdout) || line.text.starts_with("notifications/message")
    };
    let lines = evidence.transcript.iter().enumerate();
    lines.filter(move |(at, line)| *at < first_call || !is_output(line)).map(|(_, line)| line)
}

/// The last event is the exit, the refusal or the timeout. A program that could not be started has none.
fn end_of_start_ms(evidence: &Evidence) -> u32 {
    let last_event = evidence.transcript.iter().rfind(|line| line.channel == Channel::Event);
    last_event.map_or(0, |line| line.ms).max(1)
}

fn summaries(tools: &[Value], redactor: &Redactor) -> Vec<ToolSummary> {
    let mut room = SCHEMA_BYTES_KEPT;
    let mut kept = |text: String| -> Option<Redacted> {
        room = room.checked_sub(text.len())?;
        Some(redactor.text(&text))
    };
    let summary = |tool: &Value| {
        let description = tool["description"].as_str().and_then(|text| kept(text.to_owned()));
        Some(ToolSummary {
            name: redactor.text(tool["name"].as_str()?).clipped(LONGEST_NAME),
            description: description.map(|text| text.clipped(LONGEST_DESCRIPTION)),
            read_only: tool["annotations"]["readOnlyHint"].as_bool(),
            destructive: tool["annotations"]["destructiveHint"].as_bool(),
            open_world: tool["annotations"]["openWorldHint"].as_bool(),
            bytes: tool.to_string().len().try_into().unwrap_or(u32::MAX),
            input_schema: tool.get("inputSchema").and_then(|schema| kept(schema.to_string())),
        })
    };
    tools.iter().filter_map(summary).collect()
}
