//! Layer 2 in depth: what this client will make of the tools that the server lists.

mod output;
mod schema;

use std::collections::HashSet;

use serde_json::Value;

pub use self::output::output_mismatch;
use super::Case;
use crate::model::cause::{Count, InvalidTool, NoSafeCall, StdoutNoise, TooManyTools, ToolNameTooLong};
use crate::model::names::is_plain_name;
use crate::model::text::{clip, clip_json};
use crate::model::{Cause, InvalidToolRule, Layer, Listing, MODERN_REVISION, RawFinding, Severity, State};
use crate::stages::probe::{declares, invalid_mirror, mirrors_arguments};

/// The protocol's own advice.
const LONGEST_NAME: usize = 128;
const SHOWN_BYTES: usize = 300;

pub fn judge(case: &Case<'_>, listing: &Listing) -> (State, Vec<RawFinding>) {
    let tools = listing.tools.as_slice();
    let checks = [empty(listing), noise(case), undeclared(case, tools), too_many(case, tools)];
    let findings = checks.into_iter().chain(entries(case, tools)).chain(names(case, tools)).flatten();
    let findings: Vec<_> = findings.map(|finding| finding.layer(Layer::Tools).client(case.plan.client)).collect();
    let state = match findings.iter().map(|finding| finding.severity).max() {
        Some(Severity::Error) => State::Fail,
        Some(Severity::Warning) => State::Warn,
        Some(Severity::Note) | None => State::Pass,
    };
    (state, findings)
}

fn empty(listing: &Listing) -> Option<RawFinding> {
    listing.tools.is_empty().then(|| match listing.offers_other {
        true => RawFinding::note(NoSafeCall::ResourcesOnly),
        false => RawFinding::error(Cause::NoTools),
    })
}

fn noise(case: &Case<'_>) -> Option<RawFinding> {
    Some(RawFinding::warning(StdoutNoise::Plain).evidence(case.evidence.noise.first()?))
}

fn undeclared(case: &Case<'_>, tools: &[Value]) -> Option<RawFinding> {
    let handshake = case.evidence.handshake.as_ref().ok()?;
    (!tools.is_empty() && !declares(handshake, "tools")).then(|| {
        let capabilities = clip_json(&handshake.capabilities, SHOWN_BYTES);
        RawFinding::warning(InvalidTool::Undeclared).evidence(format!("capabilities: {capabilities}"))
    })
}

fn too_many(case: &Case<'_>, tools: &[Value]) -> Option<RawFinding> {
    let most = case.plan.tolerance.most_tools.filter(|most| tools.len() > *most)?;
    Some(RawFinding::warning(TooManyTools::Count { count: Count(tools.len()), most: Count(most) }))
}

fn entries(case: &Case<'_>, tools: &[Value]) -> [Option<RawFinding>; 3] {
    let handshake = case.evidence.handshake.as_ref().ok();
    let is_modern = handshake.is_some_and(|handshake| handshake.revision == MODERN_REVISION);
    let invalid = |count| RawFinding::warning(InvalidTool::Schema { count });
    let dropped = |count| match count == Count(tools.len()) {
        true => RawFinding::error(InvalidTool::AllDropped),
        false => RawFinding::warning(InvalidTool::Dropped { count }),
    };

    let malformed = |tool: &Value| schema::malformed_entry(tool, is_modern);
    let by_rule = |count| match case.plan.tolerance.invalid_tool {
        InvalidToolRule::DropsList => RawFinding::error(InvalidTool::DropsList { count }),
        InvalidToolRule::DropsTool => dropped(count),
        InvalidToolRule::Unknown => invalid(count),
    };
    let needs_items = case.plan.tolerance.needs_items;
    let doubtful =
        |tool: &Value| schema::fault(&tool["inputSchema"], needs_items).filter(|_| malformed(tool).is_none());
    let mirrors = handshake.is_some_and(|handshake| mirrors_arguments(case.plan, handshake));
    let bad_mirror = |tool: &Value| {
        let name = mirrors.then(|| invalid_mirror(tool))??;
        Some(format!("x-mcp-header: {}", clip_json(name, SHOWN_BYTES)))
    };
    [among(tools, malformed, by_rule), among(tools, doubtful, invalid), among(tools, bad_mirror, dropped)]
}

fn names(case: &Case<'_>, tools: &[Value]) -> [Option<RawFinding>; 3] {
    let longest = case.plan.tolerance.longest_tool_name.map_or(LONGEST_NAME, |longest| longest.min(LONGEST_NAME));
    let mut seen = HashSet::new();
    let named = |tool: &Value, is_faulty: &mut dyn FnMut(&str) -> bool| {
        tool["name"].as_str().filter(|name| is_faulty(name)).map(|_| String::new())
    };
    [
        among(
            tools,
            |tool| named(tool, &mut |name| name.chars().count() > longest),
            |count| match longest {
                0 => RawFinding::warning(ToolNameTooLong::NoRoom),
                _ => RawFinding::warning(ToolNameTooLong::Length { count, longest: Count(longest) }),
            },
        ),
        among(
            tools,
            |tool| named(tool, &mut |name| !is_plain_name(name)),
            |count| RawFinding::warning(InvalidTool::Name { count }),
        ),
        among(
            tools,
            |tool| named(tool, &mut |name| !seen.insert(name.to_owned())),
            |count| RawFinding::warning(InvalidTool::Duplicate { count }),
        ),
    ]
}

/// One finding for all the tools that have a fault. It counts them, and shows the first.
fn among(
    tools: &[Value],
    mut fault: impl FnMut(&Value) -> Option<String>,
    finding: impl FnOnce(Count) -> RawFinding,
) -> Option<RawFinding> {
    let mut faulty = tools.iter().enumerate().filter_map(|(index, tool)| Some((index, fault(tool)?)));
    let (index, detail) = faulty.next()?;
    let count = 1 + faulty.count();
    let name = tools[index]["name"].as_str().filter(|name| !name.is_empty());
    let name = name.map_or_else(|| format!("tools[{index}]"), |name| clip(name, SHOWN_BYTES));
    let evidence = if detail.is_empty() { name } else { format!("{name}: {}", clip(&detail, SHOWN_BYTES)) };
    Some(finding(Count(count)).evidence(evidence))
}
