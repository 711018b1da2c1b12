//! The clients. To add one, give it a file here and a line below.

mod amazon_q;
mod amp;
mod antigravity;
mod claude_code;
mod claude_desktop;
mod cline;
mod codex;
mod r#continue;
mod copilot_cli;
mod crush;
mod cursor;
mod droid;
pub mod gemini;
mod goose;
mod junie;
mod kilo;
mod kiro;
mod lm_studio;
mod opencode;
mod qwen;
mod roo;
mod trae;
mod visual_studio;
mod vscode;
mod warp;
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
        ClientId::Antigravity => &antigravity::CLIENT,
        ClientId::VisualStudio => &visual_studio::CLIENT,
        ClientId::Junie => &junie::CLIENT,
        ClientId::Kilo => &kilo::CLIENT,
        ClientId::Qwen => &qwen::CLIENT,
        ClientId::Trae => &trae::CLIENT,
        ClientId::Roo => &roo::CLIENT,
        ClientId::Warp => &warp::CLIENT,
        ClientId::AmazonQ => &amazon_q::CLIENT,
        ClientId::Amp => &amp::CLIENT,
        ClientId::Droid => &droid::CLIENT,
        ClientId::Crush => &crush::CLIENT,
    }
}
