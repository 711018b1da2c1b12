//! The versions of Trilight, the system, and the runtimes that the servers use.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use sysinfo::System;

use crate::engine::Server;
use crate::model::machine::Machine;
use crate::model::names::program_stem;
use crate::model::redact::Redactor;
use crate::model::{ProcessPlan, SpawnStyle};
use crate::stages::command::package::unwrapped;
use crate::stages::process::Tool;

const PATIENCE: Duration = Duration::from_secs(10);

/// Names and versions.
pub(super) type Versions = Vec<(String, String)>;

pub(super) fn basics() -> Versions {
    let system = System::long_os_version().unwrap_or_else(|_| std::env::consts::OS.to_owned());
    vec![
        ("Trilight".to_owned(), env!("CARGO_PKG_VERSION").to_owned()),
        ("OS".to_owned(), format!("{system}, {}", std::env::consts::ARCH)),
    ]
}

/// Only a runtime is ever asked, never a server, and none that a held server names.
pub(super) async fn describe(machine: &Machine, servers: &[Arc<Server>], redactor: &Redactor) -> Versions {
    let plain = ProcessPlan {
        command: "node".to_owned(),
        args: Vec::new(),
        env: machine.env.clone(),
        cwd: machine.home.clone(),
        style: SpawnStyle::Resolving,
    };
    let launches = servers.iter().filter(|server| server.hold.is_none()).filter_map(|server| server.plan.process());
    let runtimes: BTreeMap<PathBuf, String> = launches.chain([&plain]).filter_map(runtime_of).collect();
    let plain = &plain;
    let versions = runtimes.into_iter().map(|(file, name)| async move {
        let printed = Tool::new(&file, plain).run(["--version".to_owned()], "", PATIENCE).await.ok()?;
        let version = redactor.text(printed.lines().next()?).clipped(100);
        Some((name, format!("{version} ({})", redactor.text(&file.to_string_lossy()))))
    });
    basics().into_iter().chain(join_all(versions).await.into_iter().flatten()).collect()
}

fn runtime_of(process: &ProcessPlan) -> Option<(PathBuf, String)> {
    let command = unwrapped(&process.command, &process.args).into_iter().next()?;
    let name = program_stem(&command);
    let (file, name) = match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "npx" | "npm" | "pnpm" | "yarn" => (process.find("node"), "node"),
        "uvx" => (process.find("uv"), "uv"),
        "bunx" => (process.find("bun"), "bun"),
        name @ ("node" | "python" | "py" | "uv" | "bun" | "deno" | "docker" | "podman" | "java" | "dotnet") => {
            (process.find(&command), name)
        }
        _ => return None,
    };
    Some((file?, name.to_owned()))
}
