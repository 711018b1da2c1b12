//! The three tools: what each accepts, and the use case that it calls.

use rmcp::model::{self, CallToolResult, ToolAnnotations, object};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::Mutex;
use trilight_engine::app::{self, App, Explanation};
use trilight_engine::model::Query;
use trilight_engine::model::i18n::Language;
use trilight_engine::model::redact::printable;
use trilight_engine::serve::tool_result;

use super::answer;
use crate::failure::Failure;

#[derive(Clone, Copy)]
pub enum Tool {
    Status,
    Check,
    Explain,
}

impl Tool {
    const ALL: [Self; 3] = [Self::Status, Self::Check, Self::Explain];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|tool| tool.name() == name)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Status => "status",
            Self::Check => "check",
            Self::Explain => "explain",
        }
    }

    fn hints(self) -> ToolAnnotations {
        match self {
            Self::Status | Self::Explain => ToolAnnotations::new().read_only(true).open_world(false),
            // It launches servers, and makes the calls that the user has saved or allowed.
            Self::Check => ToolAnnotations::new().read_only(false).destructive(false).open_world(true),
        }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ServerArguments {
    names: Option<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CodeArguments {
    code: String,
}

pub struct Tools {
    app: App,
    query: Query,
    /// One check at a time, so that each counts the calls of the one before it.
    checking: Mutex<()>,
}

impl Tools {
    pub fn new(app: App, query: Query) -> Self {
        Self { app, query, checking: Mutex::default() }
    }

    pub(super) fn language(&self) -> Language {
        self.app.language()
    }

    pub(super) fn list(&self) -> Vec<model::Tool> {
        let language = self.language();
        let names =
            json!({ "type": "array", "items": { "type": "string" }, "description": language.text("mcp-names") });
        let code = json!({ "type": "string", "description": language.text("mcp-code") });
        let described = |tool: Tool| {
            let (properties, required) = match tool {
                Tool::Status | Tool::Check => (json!({ "names": names }), json!([])),
                Tool::Explain => (json!({ "code": code }), json!(["code"])),
            };
            let schema = json!({
                "type": "object",
                "properties": properties,
                "required": required,
                "additionalProperties": false,
            });
            let description = language.text(&format!("mcp-tool-{}", tool.name()));
            model::Tool::new(tool.name(), description, object(schema)).annotate(tool.hints())
        };
        Tool::ALL.map(described).into()
    }

    /// A broken server is an answer. Only a request that was not carried out is an error.
    pub(super) async fn call(&self, tool: Tool, arguments: Value) -> CallToolResult {
        let answered = match tool {
            Tool::Status => self.status(arguments).await,
            Tool::Check => self.check(arguments).await,
            Tool::Explain => self.explain(arguments),
        };
        answered.unwrap_or_else(|failure| tool_result([printable(&failure.message(self.language()))], true))
    }

    async fn status(&self, arguments: Value) -> Result<CallToolResult, Failure> {
        let names = self.parse::<ServerArguments>(arguments)?.names.unwrap_or_default();
        let (app, query) = (self.app.clone(), self.query.clone());
        // On this thread, it would add to the handshake times of a check that is running.
        let reading = tokio::task::spawn_blocking(move || app.status(&query, &names));
        let results = reading.await.map_err(|fault| Failure::Runtime(fault.into()))??;
        answer::report(&self.app, &results)
    }

    async fn check(&self, arguments: Value) -> Result<CallToolResult, Failure> {
        let names = self.parse::<ServerArguments>(arguments)?.names.unwrap_or_default();
        let _turn = self.checking.lock().await;
        let results = self.app.recheck(&self.query, &names).await?;
        answer::report(&self.app, &results)
    }

    fn explain(&self, arguments: Value) -> Result<CallToolResult, Failure> {
        let (CodeArguments { code }, language) = (self.parse(arguments)?, self.language());
        let unknown = || Failure::Worded(language.format("mcp-unknown-code", &[("name", &code)]));
        let Explanation { code, text, .. } = app::explain(&code, language).ok_or_else(unknown)?;
        Ok(tool_result([format!("{code}: {text}")], false))
    }

    fn parse<T: DeserializeOwned>(&self, arguments: Value) -> Result<T, Failure> {
        let refusal = |cause| Failure::Worded(self.language().format("mcp-bad-arguments", &[("cause", &cause)]));
        serde_json::from_value(arguments).map_err(refusal)
    }
}
