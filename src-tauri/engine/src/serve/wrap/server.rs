//! The protocol side. Calls run side by side, and cancelling one ends its program.

use std::borrow::Cow;
use std::io;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, DiscoverRequestMethod, DiscoverResult, ListToolsResult,
    PaginatedRequestParams, ProtocolVersion, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;

use super::Wrapped;
use super::tools::Tools;
use crate::model::i18n::Language;
use crate::model::{LEGACY_REVISIONS, MODERN_REVISION};
use crate::serve::{introduction, serve_on_stdio};

/// A recipe knows the server by this.
const NAME: &str = "trilight-wrap";

/// Serves until stdin ends.
pub async fn serve(wrapped: Wrapped, language: Language) -> io::Result<()> {
    serve_on_stdio(Tools::new(wrapped, language)).await
}

impl ServerHandler for Tools {
    fn get_info(&self) -> ServerConfig {
        introduction(NAME)
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        let revisions = LEGACY_REVISIONS.iter().chain([&MODERN_REVISION]);
        revisions.filter_map(|revision| serde_json::from_value(Value::from(*revision)).ok()).collect()
    }

    /// This answer makes a client of any revision open with `initialize`.
    async fn discover(&self, _: RequestContext<RoleServer>) -> Result<DiscoverResult, ErrorData> {
        Err(ErrorData::method_not_found::<DiscoverRequestMethod>())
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
        let unknown = |_| ErrorData::invalid_params(format!("Unknown tool: {:?}", request.name), None);
        let tool = request.name.parse().map_err(unknown)?;
        let call = self.call(tool, request.arguments.map_or(Value::Null, Value::Object));
        let result = context.ct.run_until_cancelled(call).await;
        // The SDK sends no reply to a cancelled request.
        result.map(Into::into).ok_or_else(|| ErrorData::internal_error("Cancelled", None))
    }
}
