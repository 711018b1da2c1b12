//! Layer 2 in depth: what this client will make of the tools that the server lists.

mod demands;
mod output;
mod schema;

use std::collections::HashSet;

use serde_json::Value;

pub use self::output::output_mismatch;
use super::Case;
use crate::model::cause::{Count, InvalidTool, NoSafeCall, NoTools, StdoutNoise, TooManyTools, ToolNameTooLong};
use crate::model::names::is_plain_name;
use crate::model::text::{clip, clip_json};
use crate::model::{InvalidToolRule, Layer, Listing, MODERN_REVISION, RawFinding, Severity, State};
use crate::stages::probe::{invalid_mirror, mirrors_arguments};

/// The protocol's own advice.
const LONGEST_NAME: usize = 128;
const SHOWN_BYTES: usize = 300;

pub fn judge(case: &Case<'_>, listing: &Listing) -> (State, Vec<RawFinding>) {
    let kept = case.kept_tools();
    let checks = [
        empty(listing),
        demands::missing(case, &kept),
        all_blocked(case, listing),
        noise(case),
        undeclared(case, listing),
        too_many(case, listing, &kept),
    ];
    let findings = checks.into_iter().chain(entries(case, &listing.tools)).chain(names(case, &kept)).flatten();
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
        false => RawFinding::error(NoTools::Plain),
    })
}

/// Blocking every tool is the user's choice, but an allow list that names none of them is a mistake.
fn all_blocked(case: &Case<'_>, listing: &Listing) -> Option<RawFinding> {
    let tools = &listing.tools;
    if tools.is_empty() || !tools.iter().all(|tool| case.plan.blocks(tool)) {
        return None;
    }
    let names = || tools.iter().filter_map(|tool| tool["name"].as_str());
    Some(match &case.plan.tool_filter.allowed {
        Some(allowed) if !allowed.is_empty() && !names().any(|name| allowed.contains(name)) => {
            let listed = names().collect::<Vec<_>>().join(", ");
            RawFinding::error(NoTools::NoneAllowed).evidence(clip(&listed, SHOWN_BYTES))
        }
        _ => RawFinding::warning(NoTools::Blocked),
    })
}

fn noise(case: &Case<'_>) -> Option<RawFinding> {
    Some(RawFinding::warning(StdoutNoise::Plain).evidence(case.evidence.noise.first()?))
}

fn undeclared(case: &Case<'_>, listing: &Listing) -> Option<RawFinding> {
    let handshake = case.evidence.handshake.as_ref().ok()?;
    (!listing.tools.is_empty() && !handshake.declares("tools")).then(|| {
        let finding = match case.plan.tolerance.needs_declaration {
            true => RawFinding::error(NoTools::Undeclared),
            false => RawFinding::warning(InvalidTool::Undeclared),
        };
        finding.evidence(format!("capabilities: {}", clip_json(&handshake.capabilities, SHOWN_BYTES)))
    })
}

fn too_many(case: &Case<'_>, listing: &Listing, kept: &[Value]) -> Option<RawFinding> {
    if listing.is_cut {
        return Some(RawFinding::warning(TooManyTools::FirstPage { count: Count(listing.tools.len()) }));
    }
    let most = case.plan.tolerance.most_tools.filter(|most| kept.len() > *most)?;
    Some(RawFinding::warning(TooManyTools::Count { count: Count(kept.len()), most: Count(most) }))
}

fn entries(case: &Case<'_>, tools: &[Value]) -> [Option<RawFinding>; 4] {
    let (plan, handshake) = (case.plan, case.evidence.handshake.as_ref().ok());
    let is_modern = handshake.is_some_and(|handshake| handshake.revision == MODERN_REVISION);
    let wanted = tools.iter().filter(|tool| !plan.blocks(tool)).count();
    let dropped = |count| match count == Count(wanted) {
        true => RawFinding::error(InvalidTool::AllDropped),
        false => RawFinding::warning(InvalidTool::Dropped { count }),
    };

    let costing =
        |tool: &Value, rule| plan.tolerance.tool_fault(tool).filter(|(cost, _)| *cost == rule).map(|(_, at)| at);
    // The list is read before any tool is blocked, so a blocked one can still cost the others.
    let loses_list = |tool: &Value| costing(tool, InvalidToolRule::DropsList);
    let is_lost = |tool: &Value| costing(tool, InvalidToolRule::DropsTool).filter(|_| !plan.blocks(tool));
    let doubtful = |tool: &Value| match plan.tolerance.tool_fault(tool) {
        _ if plan.blocks(tool) => None,
        Some((cost, fault)) => (cost == InvalidToolRule::Unknown).then_some(fault),
        None => schema::malformed_entry(tool, is_modern)
            .or_else(|| schema::fault(&tool["inputSchema"], plan.tolerance.needs_items)),
    };
    let mirrors = handshake.is_some_and(|handshake| mirrors_arguments(case.plan, handshake));
    let bad_mirror = |tool: &Value| {
        let name = (mirrors && !plan.blocks(tool)).then(|| invalid_mirror(tool))??;
        Some(format!("x-mcp-header: {}", clip_json(name, SHOWN_BYTES)))
    };
    [
        among(tools, loses_list, |count| RawFinding::error(InvalidTool::DropsList { count })),
        among(tools, is_lost, dropped),
        among(tools, doubtful, |count| RawFinding::warning(InvalidTool::Schema { count })),
        among(tools, bad_mirror, dropped),
    ]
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
