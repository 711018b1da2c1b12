//! The two tools: what they accept, and how a run becomes a result.

use rmcp::model::{self, CallToolResult, ToolAnnotations, object};
use serde::Deserialize;
use serde_json::{Value, json};
use strum::{Display, EnumString};
use tokio::sync::Semaphore;

use super::Wrapped;
use super::execution::{self, Ending, Outcome};
use super::invocation::{self, Refusal};
use crate::model::i18n::Language;
use crate::model::{Exit, Unstartable};
use crate::serve::tool_result;

/// Further calls wait their turn.
const CALLS_AT_ONCE: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Display, EnumString)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Tool {
    Version,
    Run,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RunArguments {
    args: Option<Vec<String>>,
    stdin: Option<String>,
}

pub(super) struct Tools {
    wrapped: Wrapped,
    language: Language,
    turns: Semaphore,
}

impl Tools {
    pub fn new(wrapped: Wrapped, language: Language) -> Self {
        Self { wrapped, language, turns: Semaphore::new(CALLS_AT_ONCE) }
    }

    /// The fixed arguments stay out of it: they may hold a key, and a model reads this.
    pub fn list(&self) -> Vec<model::Tool> {
        let no_arguments = json!({ "type": "object", "properties": {} });
        let run_arguments = json!({
            "type": "object",
            "properties": {
                "args": {
                    "type": "array",
                    "items": { "type": "string" },
                    "description": self.say("wrap-tool-run.args", ""),
                },
                "stdin": { "type": "string", "description": self.say("wrap-tool-run.stdin", "") },
            },
            "additionalProperties": false,
        });
        let version =
            model::Tool::new(Tool::Version.to_string(), self.say("wrap-tool-version", ""), object(no_arguments));
        let run = model::Tool::new(Tool::Run.to_string(), self.say("wrap-tool-run", ""), object(run_arguments));
        vec![
            version.annotate(ToolAnnotations::new().read_only(true).open_world(false)),
            run.annotate(ToolAnnotations::new().read_only(false).destructive(true).open_world(true)),
        ]
    }

    pub async fn call(&self, tool: Tool, arguments: Value) -> CallToolResult {
        let wrapped = &self.wrapped;
        let (fixed, given) = match (tool, serde_json::from_value::<Option<RunArguments>>(arguments)) {
            (Tool::Version, _) => (invocation::version_args(wrapped), RunArguments::default()),
            (Tool::Run, Ok(given)) => (wrapped.args.clone(), given.unwrap_or_default()),
            (Tool::Run, Err(error)) => return tool_result([self.say("wrap-bad-arguments", error)], true),
        };
        let _turn = self.turns.acquire().await;
        let run = async {
            let plan = invocation::plan(wrapped, fixed, given.args.unwrap_or_default())?;
            Ok(execution::run(&plan, &given.stdin.unwrap_or_default(), wrapped).await?)
        };
        match run.await {
            Ok(outcome) => self.report(tool, outcome),
            Err(refusal) => tool_result([self.explain(refusal)], true),
        }
    }

    fn report(&self, tool: Tool, Outcome { stdout, stderr, ending }: Outcome) -> CallToolResult {
        let succeeded = matches!(ending, Ending::Exited(Exit { code: Some(0), .. }));
        let remark = match ending {
            Ending::Exited(_) if succeeded && stdout.is_empty() && stderr.is_empty() => self.say("wrap-silent", ""),
            Ending::Exited(_) if succeeded => String::new(),
            Ending::Exited(Exit { code: Some(code), .. }) if tool == Tool::Version => self.say("wrap-no-version", code),
            Ending::Exited(Exit { code: Some(code), .. }) => self.say("wrap-exited", code),
            Ending::Exited(Exit { signal, .. }) => self.say("wrap-signalled", signal.unwrap_or_default()),
            Ending::TooSlow => self.say("wrap-too-slow", self.wrapped.time_limit.as_secs_f64()),
            Ending::TooMuchOutput => self.say("wrap-too-much-output", self.wrapped.output_limit),
        };
        let stderr = if stderr.is_empty() { stderr } else { format!("[stderr]\n{stderr}") };
        tool_result([stdout, stderr, remark], !succeeded)
    }

    /// A failure to start ends with Node.js's words for it, which people search for and tools recognise.
    fn explain(&self, refusal: Refusal) -> String {
        let (sentence, program, errno) = match refusal {
            Refusal::UnsafeForCmd { position } => return self.say("wrap-unsafe-argument", position),
            Refusal::Unstartable(Unstartable::Refused(reason) | Unstartable::OwnFault(reason)) => {
                return self.say("wrap-refused", reason);
            }
            Refusal::Unstartable(Unstartable::MissingFolder(folder)) => {
                return self.say("wrap-no-folder", folder.display());
            }
            Refusal::Unstartable(Unstartable::NotExecutable(file)) => {
                (self.say("wrap-not-executable", file.display()), self.wrapped.program.clone(), "EACCES")
            }
            Refusal::Unstartable(Unstartable::BadInterpreter { interpreter, .. }) => {
                let interpreter = interpreter.escape_debug().to_string();
                (self.say("wrap-no-interpreter", &interpreter), interpreter, "ENOENT")
            }
            Refusal::Unstartable(_) => (self.say("wrap-not-found", ""), self.wrapped.program.clone(), "ENOENT"),
        };
        format!("{sentence}\nspawn {program} {errno}")
    }

    fn say(&self, id: &str, detail: impl ToString) -> String {
        self.language.format(id, &[("program", &self.wrapped.program), ("detail", &detail)])
    }
}
