//! The names of the AI clients.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};
use ts_rs::TS;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
#[derive(Serialize, Deserialize, TS, JsonSchema, Display, EnumString, IntoStaticStr, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum ClientId {
    #[default]
    ClaudeCode,
    ClaudeDesktop,
    Codex,
    Gemini,
    Cursor,
    Vscode,
    Windsurf,
    Cline,
    Zed,
    Opencode,
    CopilotCli,
    Continue,
    Goose,
    Kiro,
    LmStudio,
    Antigravity,
    VisualStudio,
    Junie,
    Kilo,
    Qwen,
    Trae,
    Roo,
    Warp,
    AmazonQ,
    Amp,
    Droid,
    Crush,
}

impl ClientId {
    pub const ALL: &[ClientId] = <Self as VariantArray>::VARIANTS;

    /// The product's own name, the same in every language.
    pub fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::ClaudeDesktop => "Claude Desktop",
            Self::Codex => "Codex",
            Self::Gemini => "Gemini CLI",
            Self::Cursor => "Cursor",
            Self::Vscode => "VS Code",
            Self::Windsurf => "Windsurf",
            Self::Cline => "Cline",
            Self::Zed => "Zed",
            Self::Opencode => "opencode",
            Self::CopilotCli => "Copilot CLI",
            Self::Continue => "Continue",
            Self::Goose => "Goose",
            Self::Kiro => "Kiro",
            Self::LmStudio => "LM Studio",
            Self::Antigravity => "Antigravity",
            Self::VisualStudio => "Visual Studio",
            Self::Junie => "Junie",
            Self::Kilo => "Kilo Code",
            Self::Qwen => "Qwen Code",
            Self::Trae => "Trae",
            Self::Roo => "Roo Code",
            Self::Warp => "Warp",
            Self::AmazonQ => "Amazon Q",
            Self::Amp => "Amp",
            Self::Droid => "Droid",
            Self::Crush => "Crush",
        }
    }
}
