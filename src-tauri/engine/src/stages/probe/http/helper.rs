//! Runs the command that a registration names to print more headers.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::model::text::clip;
use crate::model::{HttpFault, ProcessPlan};
use crate::stages::probe::record::LINE_BYTES;
use crate::stages::process::Tool;

/// What Claude Code allows it.
const LIMIT: Duration = Duration::from_secs(10);

/// No fault quotes stdout, which is where the credentials are.
pub(super) async fn headers(plan: &ProcessPlan) -> Result<BTreeMap<String, String>, HttpFault> {
    let failed = |said: &str| HttpFault::HeaderHelper(clip(said.trim_end().lines().last().unwrap_or(said), LINE_BYTES));
    let printed = Tool(plan.clone()).run([], "", LIMIT).await.map_err(|failure| failed(&failure.to_string()))?;
    serde_json::from_str(&printed).map_err(|_| failed("stdout is not a JSON object of strings"))
}
