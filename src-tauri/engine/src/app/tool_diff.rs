//! How a server's tools differ from the known ones, as lines for the window and the terminal.

use chrono::{DateTime, Utc};
use serde::Serialize;
use similar::{ChangeTag, TextDiff};
use ts_rs::TS;

use super::repair::{DiffLine, DiffLineKind};
use crate::engine::{Engine, Server};
use crate::model::i18n::Language;
use crate::model::redact::Redacted;
use crate::model::{Harm, KnownTool, ToolChange, ToolPart};

const MOST_TOOLS: usize = 100;
const CONTEXT_LINES: usize = 2;
const LONGEST_SEARCH: std::time::Duration = std::time::Duration::from_millis(50);

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ToolDiff {
    /// To be handed back with an acceptance, so that it covers what the user saw.
    pub digest: String,
    pub since: DateTime<Utc>,
    /// Those that can break or endanger the user first.
    pub tools: Vec<ChangedTool>,
    /// How many more tools have changed.
    pub left_out: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS)]
pub struct ChangedTool {
    pub name: Redacted,
    /// What became of it, in words.
    pub summary: String,
    pub harmful: bool,
    pub lines: Vec<DiffLine>,
}

impl ToolDiff {
    /// `None` if the tools are the known ones.
    pub(super) fn of(engine: &Engine, server: &Server) -> Option<Self> {
        let known = engine.known_tools(server)?;
        let (pending, changes, language) = (known.pending.as_ref()?, known.changes(), engine.language());
        Some(Self {
            digest: pending.listed.digest.clone(),
            since: pending.since,
            tools: changes.iter().take(MOST_TOOLS).map(|change| ChangedTool::new(*change, language)).collect(),
            left_out: changes.len().saturating_sub(MOST_TOOLS),
        })
    }
}

impl ChangedTool {
    fn new(change: ToolChange<'_>, language: Language) -> Self {
        let summary = match (change, change.harm()) {
            (ToolChange::Removed(_), _) => language.text("tool-diff.removed"),
            (ToolChange::Added(_), _) => language.text("tool-diff.added"),
            (_, Some(Harm::NoLongerReadOnly)) => language.text("tool-diff.writes"),
            (_, Some(Harm::Demands(argument))) => language.format("tool-diff.demands", &[("argument", argument)]),
            _ => language.text("tool-diff.altered"),
        };
        let lines = match change {
            ToolChange::Removed(tool) => line_diff(shown(tool, ToolPart::Description).unwrap_or_default(), ""),
            ToolChange::Added(tool) => line_diff("", shown(tool, ToolPart::Description).unwrap_or_default()),
            ToolChange::Altered { before, after } => {
                change.altered_parts().into_iter().flat_map(|part| part_diff(before, after, part, language)).collect()
            }
        };
        Self { name: change.name().clone(), summary, harmful: change.harm().is_some(), lines }
    }
}

/// Empty where the tool has no such part, and `None` where its text was not kept.
fn shown(tool: &KnownTool, part: ToolPart) -> Option<&str> {
    tool.parts.get(&part).map_or(Some(""), |text| text.shown.as_ref().map(Redacted::as_str))
}

fn part_diff(before: &KnownTool, after: &KnownTool, part: ToolPart, language: Language) -> Vec<DiffLine> {
    let remark = |text| DiffLine { kind: DiffLineKind::Gap, text };
    let mut lines = match (shown(before, part), shown(after, part)) {
        (Some(old), Some(new)) => line_diff(old, new),
        _ => Vec::new(),
    };
    if lines.is_empty() {
        lines.push(remark(language.text("tool-diff.unseen")));
    }
    lines.insert(0, remark(language.text(&format!("tool-part.{part}"))));
    lines
}

fn line_diff(old: &str, new: &str) -> Vec<DiffLine> {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(LONGEST_SEARCH).diff_slices(&old, &new);
    let mut lines = Vec::new();
    for hunk in diff.grouped_ops(CONTEXT_LINES) {
        if !lines.is_empty() {
            lines.push(DiffLine { kind: DiffLineKind::Gap, text: "…".to_owned() });
        }
        for change in hunk.iter().flat_map(|step| diff.iter_changes(step)) {
            let kind = match change.tag() {
                ChangeTag::Equal => DiffLineKind::Gap,
                ChangeTag::Delete => DiffLineKind::Removed,
                ChangeTag::Insert => DiffLineKind::Added,
            };
            lines.push(DiffLine { kind, text: change.value().to_owned() });
        }
    }
    lines
}
