//! The tools of a server that the user has blocked in the client.

use std::collections::BTreeSet;

use super::names::{fits_wildcards, model_name};

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ToolFilter {
    /// `None` allows all.
    pub allowed: Option<BTreeSet<String>>,
    /// Wins over `allowed`.
    pub denied: BTreeSet<String>,
    /// What the client puts before a tool's name in its settings: `mcp__shop__`.
    pub prefix: String,
    /// From the client's settings. The last that fits a tool decides.
    pub rules: Vec<ToolRule>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolRule {
    /// For the name with its prefix. `*` and `?` are wildcards.
    pub pattern: String,
    pub blocks: bool,
}

impl ToolFilter {
    pub fn blocks(&self, tool: &str) -> bool {
        let is_unlisted = self.allowed.as_ref().is_some_and(|allowed| !allowed.contains(tool));
        is_unlisted || self.denied.contains(tool) || self.rule_for(tool).is_some_and(|rule| rule.blocks)
    }

    fn rule_for(&self, tool: &str) -> Option<&ToolRule> {
        if self.rules.is_empty() {
            return None;
        }
        let name = format!("{}{}", self.prefix, model_name(tool));
        self.rules.iter().rfind(|rule| fits_wildcards(&rule.pattern, &name))
    }
}
