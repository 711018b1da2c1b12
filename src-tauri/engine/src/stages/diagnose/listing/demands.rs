//! The tools that a project's check file demands.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::model::{Case, Cause, RawFinding};

/// The tool that the file calls is demanded too.
pub(super) fn missing(case: &Case<'_>, tools: &[Value]) -> Option<RawFinding> {
    let check = case.registration.context.project_check.as_ref()?;
    let listed: BTreeSet<_> = tools.iter().filter_map(|tool| tool["name"].as_str()).collect();
    let demanded: BTreeSet<_> =
        check.tools.iter().chain(check.call.iter().map(|step| &step.tool)).map(String::as_str).collect();
    let missing: Vec<_> = demanded.difference(&listed).copied().collect();
    (!missing.is_empty()).then(|| RawFinding::error(Cause::ToolMissing { tools: missing.join(", ") }))
}
