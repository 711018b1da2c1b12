//! The samples' side of the protocol. Their words are a server's output, so they are not translated.

use std::io::{self, BufRead, Write};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use serde_json::{Value, json};

use super::{SLOW_LIMIT_SECONDS, Sample};
use crate::model::RpcError;
use crate::serve::serving::{failure, introduction, success, tool_result};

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
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?).unwrap_or_default();
        let (Some(id), Some(method)) = (request.get("id"), request["method"].as_str()) else { continue };
        let reply = match result(sample, method, &request["params"]) {
            Some(result) => success(id, result),
            None => failure(id, RpcError::METHOD_NOT_FOUND, "Method not found"),
        };
        writeln!(io::stdout(), "{reply}")?;
    }
    Ok(())
}

fn result(sample: Sample, method: &str, params: &Value) -> Option<Value> {
    Some(match method {
        "initialize" => introduction(sample.into(), params),
        "ping" => json!({}),
        "tools/list" => json!({ "tools": [tool(sample)] }),
        "tools/call" => answer(sample).map_or_else(|text| tool_result([text], true), |text| tool_result([text], false)),
        _ => return None,
    })
}

fn tool(sample: Sample) -> Value {
    let (name, description) = match sample {
        Sample::Notes => ("list_notes", "Lists the titles of the notes"),
        Sample::CodeSearch => ("list_languages", "Lists the languages that can be searched"),
        Sample::PdfTools => ("get_version", "Shows the version of the PDF converter"),
        Sample::Orders => ("count_orders", "Counts today's orders"),
        Sample::Deploy => ("deploy_site", "Pretends to publish a site"),
        Sample::Weather => ("list_stations", "Lists the weather stations"),
    };
    let hints = json!({ "readOnlyHint": sample != Sample::Deploy, "openWorldHint": false });
    json!({ "name": name, "description": description, "inputSchema": { "type": "object" }, "annotations": hints })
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
