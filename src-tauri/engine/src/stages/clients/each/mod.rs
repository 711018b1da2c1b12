//! The clients. To add one, give it a file here and a line below.

mod claude_code;
mod claude_desktop;
mod cline;
mod codex;
mod r#continue;
mod copilot_cli;
mod cursor;
pub mod gemini;
mod goose;
mod kiro;
mod lm_studio;
mod opencode;
mod vscode;
mod windsurf;
mod zed;

use super::rules::Client;
use crate::model::ClientId;

pub(crate) fn rules_of(client: ClientId) -> &'static Client {
    match client {
        ClientId::ClaudeCode => &claude_code::CLIENT,
        ClientId::ClaudeDesktop => &claude_desktop::CLIENT,
        ClientId::Codex => &codex::CLIENT,
        ClientId::Gemini => &gemini::CLIENT,
        ClientId::Cursor => &cursor::CLIENT,
        ClientId::Vscode => &vscode::CLIENT,
        ClientId::Windsurf => &windsurf::CLIENT,
        ClientId::Cline => &cline::CLIENT,
        ClientId::Zed => &zed::CLIENT,
        ClientId::Opencode => &opencode::CLIENT,
        ClientId::CopilotCli => &copilot_cli::CLIENT,
        ClientId::Continue => &r#continue::CLIENT,
        ClientId::Goose => &goose::CLIENT,
        ClientId::Kiro => &kiro::CLIENT,
        ClientId::LmStudio => &lm_studio::CLIENT,
    }
}
