//! The samples' side of the protocol. Their words are a server's output, so they are not translated.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, io, thread};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ListToolsResult, PaginatedRequestParams, ServerConfig, Tool,
    ToolAnnotations, object,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;

use super::{SLOW_LIMIT_SECONDS, Sample};
use crate::serve::{introduction, serve_on_stdio, tool_result};

const INNER_PROGRAM: &str = "sample-pdf2text";
const DATABASE_VARIABLE: &str = "SAMPLE_ORDERS_DATABASE";

pub(super) fn serve(sample: Sample) -> io::Result<()> {
    match sample {
        Sample::CodeSearch => thread::sleep(Duration::from_secs(SLOW_LIMIT_SECONDS).mul_f32(0.55)),
        Sample::Orders if env::var_os(DATABASE_VARIABLE).is_none() => {
            return Err(io::Error::other(format!("{DATABASE_VARIABLE} environment variable is required")));
        }
        _ => {}
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let result = runtime.block_on(serve_on_stdio(sample));
    // A blocked read of stdin would keep an orderly shutdown waiting.
    runtime.shutdown_background();
    result
}

impl ServerHandler for Sample {
    fn get_info(&self) -> ServerConfig {
        introduction(self.into())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(vec![tool(*self)]))
    }

    async fn call_tool(
        &self,
        _: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let result = match answer(*self) {
            Ok(text) => tool_result([text], false),
            Err(text) => tool_result([text], true),
        };
        Ok(result.into())
    }
}

fn tool(sample: Sample) -> Tool {
    let (name, description) = match sample {
        Sample::Notes => ("list_notes", "Lists the titles of the notes"),
        Sample::CodeSearch => ("list_languages", "Lists the languages that can be searched"),
        Sample::PdfTools => ("get_version", "Shows the version of the PDF converter"),
        Sample::Orders => ("count_orders", "Counts today's orders"),
        Sample::Deploy => ("deploy_site", "Pretends to publish a site"),
        Sample::Weather => ("list_stations", "Lists the weather stations"),
    };
    let hints = ToolAnnotations::new().read_only(sample != Sample::Deploy).open_world(false);
    Tool::new(name, description, object(json!({ "type": "object" }))).annotate(hints)
}

fn answer(sample: Sample) -> Result<String, String> {
    match sample {
        Sample::Notes => Ok("Shopping list\nRelease plan".into()),
        Sample::CodeSearch => Ok("Rust\nTypeScript".into()),
        Sample::PdfTools => Command::new(INNER_PROGRAM)
            .arg("--version")
            .stdin(Stdio::null())
            .output()
            .map(|output| String::from_utf8_lossy(&output.stdout).into_owned())
            .map_err(|error| format!("failed to spawn `{INNER_PROGRAM}`: {error}")),
        Sample::Orders => Ok("0".into()),
        Sample::Deploy => Ok("Nothing was published: this is a sample".into()),
        Sample::Weather => Err("The weather service answered 429 Too Many Requests".into()),
    }
}
