//! What a client does with a server that bends the rules.

use serde_json::Value;

use super::ReplyParser;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Tolerance {
    pub parser: ReplyParser,
    pub invalid_tool: InvalidToolRule,
    pub output_schemas: OutputSchemaRule,
    /// It asks for tools only if the handshake declares them.
    pub needs_declaration: bool,
    /// It never follows a tool list's `nextCursor`.
    pub reads_one_page: bool,
    /// It skips a byte order mark before a message, as the Rust SDK does.
    pub skips_bom: bool,
    /// It stops reading at the first line that is not UTF-8.
    pub needs_utf8: bool,
    /// It holds a schema to what its models accept, so an array must say what its items are.
    pub needs_items: bool,
    /// The longest name that still works for a tool of this server, the client's prefix taken off.
    /// `None` where it shortens names itself or nothing is known.
    pub longest_tool_name: Option<usize>,
    pub most_tools: Option<usize>,
}

/// What one invalid tool costs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InvalidToolRule {
    Unknown,
    DropsTool,
    DropsList,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OutputSchemaRule {
    /// A malformed one makes its tool invalid, and a result must fit a sound one.
    Strict,
    /// A malformed one is passed over.
    Forgiving,
    /// Nothing is held to them.
    Unused,
}

impl Default for Tolerance {
    fn default() -> Self {
        Self::UNKNOWN
    }
}

impl Tolerance {
    /// For a client about which nothing is known.
    pub const UNKNOWN: Self = Self {
        parser: ReplyParser::Unknown,
        invalid_tool: InvalidToolRule::Unknown,
        output_schemas: OutputSchemaRule::Strict,
        needs_declaration: false,
        reads_one_page: false,
        skips_bom: false,
        needs_utf8: false,
        needs_items: false,
        longest_tool_name: None,
        most_tools: None,
    };

    /// For a client that uses version 1 of the TypeScript SDK as it comes.
    pub const TYPESCRIPT_SDK: Self =
        Self { parser: ReplyParser::TypeScriptSdk, invalid_tool: InvalidToolRule::DropsList, ..Self::UNKNOWN };

    /// Whether both clients would take the same replies and keep the same tools.
    pub(crate) fn reads_like(&self, other: &Self) -> bool {
        // These only draw warnings, once the probe is over.
        let Self { needs_items, longest_tool_name, most_tools, .. } = *other;
        Self { needs_items, longest_tool_name, most_tools, ..*self } == *other
    }

    /// What is wrong with this entry of a tool list to the client, and what that costs.
    pub(crate) fn tool_fault(&self, tool: &Value) -> Option<(InvalidToolRule, String)> {
        if let Some(fault) = self.parser.entry_fault(tool) {
            return Some((self.invalid_tool, fault));
        }
        if let Some(fault) = self.parser.input_schema_fault(tool) {
            // rmcp takes any object for a schema, so the client meets the fault later, one tool at a time.
            let cost = if self.parser == ReplyParser::RustSdk { InvalidToolRule::DropsTool } else { self.invalid_tool };
            return Some((cost, fault));
        }
        let fault =
            self.parser.output_schema_fault(tool).filter(|_| self.output_schemas == OutputSchemaRule::Strict)?;
        Some((self.invalid_tool, fault))
    }

    pub(crate) fn cost_of(&self, tool: &Value) -> Option<InvalidToolRule> {
        self.tool_fault(tool).map(|(cost, _)| cost)
    }
}
