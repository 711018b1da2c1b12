//! Volta starts every program through `cmd.exe /C`, its own `node.exe` and `npx.exe` included.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{RealProgram, npm};
use crate::model::names::program_stem;
use crate::model::{Environment, Origin};

/// Its installer puts them all in one folder. An older Volta links each tool's `.exe` to one of them.
pub(super) fn is_launcher(file: &Path) -> bool {
    let real = dunce::canonicalize(file).unwrap_or_else(|_| file.to_owned());
    program_stem(&real.to_string_lossy()) == "volta" || real.with_file_name("volta-shim.exe").is_file()
}

/// The tool behind one of Volta's `.cmd` files, on the Node.js that it was installed with. A project's own copy of
/// the tool, which Volta would prefer, is never taken.
pub(super) fn read(shim: &Path, search: &Environment, cwd: &Path) -> Option<RealProgram> {
    fs::read_to_string(shim).ok().filter(|text| text.lines().any(|line| line.trim() == "volta run %~n0 %*"))?;
    let name = shim.file_stem()?.to_str()?;
    let tools = shim.parent()?.parent()?.join("tools");
    let record = fs::read(tools.join("user").join("bins").join(format!("{name}.json"))).ok()?;
    let record: Value = serde_json::from_slice(&record).ok()?;
    let node = tools.join("image").join("node").join(record["platform"]["node"].as_str()?);
    let package = tools.join("image").join("packages").join(record["package"].as_str()?);

    // npm puts its shim at the top, Yarn and pnpm in `bin`.
    let shims = [package.clone(), package.join("bin")].map(|folder| folder.join(format!("{name}.cmd")));
    let shim = shims.iter().find(|shim| shim.is_file())?;
    let ahead = |folder: &Path, variable: &str| match search.get(variable) {
        Some(rest) => (variable.to_owned(), format!("{};{rest}", folder.display())),
        None => (variable.to_owned(), folder.display().to_string()),
    };
    let (path, modules) = (ahead(&node, "PATH"), ahead(&tools.join("shared"), "NODE_PATH"));
    let mut search = search.clone();
    search.set(&path.0, &path.1, Origin::Probe);
    let mut real = npm::read(shim)?.resolve(shim, &search, cwd).ok()?;
    real.env.splice(0..0, [path, modules]);
    Some(real)
}
