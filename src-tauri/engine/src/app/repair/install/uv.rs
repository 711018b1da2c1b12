//! What `uvx` would fetch and run, installed as a uv tool.

use super::{Failure, INSTALL_TIME, Installation, LOOKUP_TIME, Order, Tool};
use crate::model::Os;

/// The version, and the path of its program within the installation.
pub(super) async fn resolve(
    order: &Order,
    wanted: Option<&str>,
    uv: &Tool,
    os: Os,
) -> Result<(String, Vec<String>), Failure> {
    let constraint = match wanted {
        None | Some("latest") => String::new(),
        Some(exact) if exact.starts_with(|c: char| c.is_ascii_alphanumeric()) => format!("=={exact}"),
        Some(range) => range.to_owned(),
    };
    let args = ["pip", "compile", "-", "--no-deps", "--no-header", "--no-annotate", "--quiet", "--color=never"];
    // `pip compile` knows no `--with`, and reads `-p` as a version only.
    let options = order.arguments(|name| !name.starts_with("--with") && !matches!(name, "-w" | "-p"));
    let pinned = uv
        .run(
            args.map(str::to_owned).into_iter().chain(options),
            &format!("{}{constraint}\n", order.package),
            LOOKUP_TIME,
        )
        .await?;
    let version = pinned.lines().find_map(|line| line.split_once("==")?.1.split_whitespace().next());
    let program = order.program.as_ref().unwrap_or(&order.package);
    let suffix = if os == Os::Windows && !program.ends_with(".exe") { ".exe" } else { "" };
    Ok((version.ok_or(Failure::NoProgram)?.to_owned(), vec!["bin".to_owned(), format!("{program}{suffix}")]))
}

pub(super) async fn install(Installation { order, version, folder, tool, .. }: &Installation) -> Result<(), Failure> {
    let uv = tool.with("UV_TOOL_DIR", folder.join("tools")).with("UV_TOOL_BIN_DIR", folder.join("bin"));
    let spec = format!("{}{}=={version}", order.package, order.extras);
    // Copies outlive `uv cache clean`, which links would not.
    let args = ["tool", "install", &spec, "--link-mode=copy", "--color=never"].map(str::to_owned);
    uv.run(args.into_iter().chain(order.arguments(|_| true)), "", INSTALL_TIME).await?;
    Ok(())
}
