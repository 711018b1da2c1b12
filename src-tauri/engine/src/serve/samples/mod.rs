//! Small MCP servers built into the program, healthy and broken, so that the demo has something real to probe.

mod server;

use std::io::Write;
use std::path::Path;
use std::{env, fs, io, process};

use serde_json::{Value, json};
use strum::{EnumString, IntoStaticStr};

const FLAG: &str = "--sample-server";
/// Short, so that the slow sample nears it without holding up the demo.
const SLOW_LIMIT_SECONDS: u64 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
enum Sample {
    /// Healthy.
    Notes,
    /// Healthy, but slow to start.
    CodeSearch,
    /// Wraps a program that is not installed.
    PdfTools,
    /// Exits at the start, for want of a variable.
    Orders,
    /// Has no tool that is safe to call.
    Deploy,
    /// Its service is rate-limited.
    Weather,
}

/// Both programs call this first thing in `main`. It never returns in a process that was started as a sample.
pub fn serve_if_asked() {
    let mut args = env::args_os().skip(1);
    if args.next().is_some_and(|flag| flag == FLAG)
        && let Some(sample) = args.next().and_then(|name| name.to_str()?.parse().ok())
    {
        process::exit(match server::serve(sample) {
            Ok(()) => 0,
            Err(error) => {
                writeln!(io::stderr(), "Error: {error}").ok();
                1
            }
        });
    }
}

/// Registers the samples with three clients in `home`, which must be a scratch folder. `program` serves them.
pub fn write_demo_home(home: &Path, program: &Path) -> io::Result<()> {
    let program = program.to_string_lossy();
    let json_file = |samples: &[Sample]| {
        let entry = |sample| {
            let name: &str = Sample::into(sample);
            (name, json!({ "command": program, "args": [FLAG, name] }))
        };
        format!("{:#}\n", json!({ "mcpServers": samples.iter().copied().map(entry).collect::<Value>() }))
    };
    let slow: &str = Sample::CodeSearch.into();
    let command = toml_edit::Value::from(program.as_ref());
    let codex = format!(
        "[mcp_servers.{slow}]\ncommand = {command}\nargs = [\"{FLAG}\", \"{slow}\"]\n\
         startup_timeout_sec = {SLOW_LIMIT_SECONDS}\n"
    );
    for folder in [".cursor", ".codex"] {
        fs::create_dir_all(home.join(folder))?;
    }
    let in_claude_code = [Sample::Notes, Sample::PdfTools, Sample::Orders, Sample::Weather];
    fs::write(home.join(".claude.json"), json_file(&in_claude_code))?;
    fs::write(home.join(".cursor/mcp.json"), json_file(&[Sample::Deploy]))?;
    fs::write(home.join(".codex/config.toml"), codex)
}
