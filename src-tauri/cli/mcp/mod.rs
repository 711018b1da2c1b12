//! The door for an agent. It takes names and codes alone, so a caller can approve, repair and run nothing.

mod answer;
mod tools;

use rmcp::model::{CallToolRequestParams, CallToolResponse, ListToolsResult, PaginatedRequestParams, ServerConfig};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use trilight_engine::serve::introduction;

use self::tools::Tool;
pub use self::tools::Tools;

/// A recipe knows the server by this.
const NAME: &str = "trilight-mcp";

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        introduction(NAME).with_instructions(self.language().text("mcp-instructions"))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.list()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let unknown = || ErrorData::invalid_params(format!("Unknown tool: {:?}", request.name), None);
        let tool = Tool::named(&request.name).ok_or_else(unknown)?;
        let call = self.call(tool, request.arguments.unwrap_or_default().into());
        // Dropping a probe ends its processes. The SDK sends no reply to a cancelled request.
        let result = context.ct.run_until_cancelled(call).await;
        result.map(Into::into).ok_or_else(|| ErrorData::internal_error("Cancelled", None))
    }
}
