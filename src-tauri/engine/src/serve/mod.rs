//! The MCP servers that Trilight itself offers, on the official SDK: the wrapper and the demo's samples.
//!
//! The MCP mode is a door, so it is in the command line's crate, and takes only its plumbing from here.

pub mod samples;
#[cfg(windows)]
pub mod stand_in;
mod stdio;
pub mod wrap;

use rmcp::model::{CallToolResult, ContentBlock, Implementation, ServerCapabilities, ServerConfig};

pub use self::stdio::serve_on_stdio;

/// How a server that has only tools introduces itself.
pub fn introduction(name: &str) -> ServerConfig {
    let capabilities = ServerCapabilities::builder().enable_tools().build();
    ServerConfig::new(capabilities).with_server_info(Implementation::new(name, env!("CARGO_PKG_VERSION")))
}

/// Empty texts are left out.
pub fn tool_result(texts: impl IntoIterator<Item = String>, is_error: bool) -> CallToolResult {
    let blocks = texts.into_iter().filter(|text| !text.is_empty()).map(ContentBlock::text).collect();
    if is_error { CallToolResult::error(blocks) } else { CallToolResult::success(blocks) }
}
