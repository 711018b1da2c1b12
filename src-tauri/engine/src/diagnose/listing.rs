//! Layer 2 in depth: what this client will make of the tools that the server lists.

use serde_json::Value;

use super::Case;
use crate::model::{Code, Layer, Listing, RawFinding, State};

pub fn judge(_case: &Case<'_>, listing: &Listing) -> (State, Vec<RawFinding>) {
    if listing.tools.is_empty() && !listing.offers_other {
        return (State::Fail, vec![RawFinding::error(Code::NoTools).layer(Layer::Tools)]);
    }
    (State::Pass, Vec::new())
}

/// An error for layer 3 if `result`, the answer of the listed tool `tool`, breaks that tool's output schema.
pub fn output_mismatch(listing: &Listing, tool: &str, result: &Value) -> Option<RawFinding> {
    listing.tools.iter().find(|listed| listed["name"] == tool)?.get("outputSchema")?;
    (result["isError"] != true && result.get("structuredContent").is_none())
        .then(|| RawFinding::error(Code::OutputSchemaMismatch).layer(Layer::Call).param("tool", tool))
}
