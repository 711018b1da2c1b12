//! Reads the `.cmd` file that npm, pnpm or Yarn writes for a tool, to start what it starts without cmd.exe.
//! A file that does anything else is not a shim, and is left to cmd.exe.

use std::collections::BTreeMap;
use std::fs;
use std::path::{MAIN_SEPARATOR_STR, Path};

use super::RealProgram;
use crate::model::{Environment, SpawnStyle, Unstartable};
use crate::stages::launch::lookup::find_program;

const BOILERPLATE: [&str; 7] =
    ["echo off", "goto start", "exit /b", "setlocal", "endlocal", "call :find_dp0", ") else ("];
/// npm leaves the batch file this way before it starts the program.
const DEPARTURE: &str = "goto #_undefined_# 2>nul || title %comspec%";
/// A shim's own variables, which mean nothing to the program.
const SCAFFOLDING: [&str; 6] = ["dp0", "_prog", "pathext", "node_exe", "npm_cli_js", "npx_cli_js"];

#[derive(Debug, PartialEq)]
pub(super) struct Target {
    /// An interpreter's name, or the path of a program.
    command: String,
    args: Vec<String>,
    env: Vec<(String, String)>,
}

pub(super) fn read(shim: &Path) -> Option<Target> {
    parse(&fs::read_to_string(shim).ok()?, &shim.parent()?.display().to_string())
}

impl Target {
    /// A shim prefers the interpreter that lies beside it.
    pub fn resolve(self, shim: &Path, env: &Environment, cwd: &Path) -> Result<RealProgram, Unstartable> {
        let find = |command: &str| find_program(command, env, cwd, SpawnStyle::Resolving);
        let file = find(&shim.with_file_name(format!("{}.exe", self.command)).to_string_lossy())
            .or_else(|_| find(&self.command))
            .map_err(|_| Unstartable::BadInterpreter { script: shim.into(), interpreter: self.command.clone() })?;
        Ok(RealProgram { file, args: self.args, env: self.env })
    }
}

fn parse(text: &str, folder: &str) -> Option<Target> {
    let mut variables = BTreeMap::new();
    let (mut env, mut launch, mut in_block) = (Vec::new(), None, false);
    for statement in text.lines().flat_map(|line| line.split(" & ")) {
        let statement = statement.trim().trim_start_matches('@');
        let lower = statement.to_ascii_lowercase();
        if let Some(command) = statement.strip_suffix("%*") {
            // Two are the branches of a test for the interpreter; else the file runs two things.
            if launch.replace(command).is_some() && !in_block {
                return None;
            }
        } else if lower.starts_with("set ") {
            let (name, value) = statement[4..].trim().trim_matches('"').split_once('=')?;
            match name.to_ascii_lowercase() {
                own if SCAFFOLDING.contains(&own.as_str()) || own.starts_with("npm_prefix_") => {
                    // npm's own launchers switch to an upgraded npm, if there is one. The bundled one will do.
                    if !value.starts_with("%NPM_PREFIX_") {
                        variables.insert(own, value);
                    }
                }
                // pnpm's second branch, which appends the inherited value.
                path if path == "node_path" && value.contains("%NODE_PATH%") => {}
                other if !in_block || other == "node_path" => env.push((name.to_owned(), expand(value, folder)?)),
                _ => return None,
            }
        } else if opens_known_block(&lower) {
            in_block = true;
        } else if lower == ")" {
            in_block = false;
        } else if !is_inert(&lower) {
            return None;
        }
    }
    let substitute = |word: &str| {
        let name = word.strip_prefix('%').and_then(|word| word.strip_suffix('%')).map(str::to_ascii_lowercase);
        expand(name.and_then(|name| variables.get(&name).copied()).unwrap_or(word), folder)
    };
    let launch = launch.filter(|launch| launch.contains("dp0") || launch.contains("_CLI_JS%"))?;
    let mut words = words(launch)?.into_iter().map(substitute);
    let command = words.next()??;
    (!command.eq_ignore_ascii_case("call") && !command.eq_ignore_ascii_case("start")).then_some(())?;
    Some(Target { command, args: words.collect::<Option<_>>()?, env })
}

fn opens_known_block(statement: &str) -> bool {
    let tests_for = |what: &str| statement.contains(what);
    statement.ends_with('(')
        && (statement.starts_with("if ") || statement.starts_with("for /f "))
        && (tests_for(".exe\"") || tests_for("%node_exe%") || tests_for("%npm_prefix_") || tests_for("node_path"))
}

fn is_inert(statement: &str) -> bool {
    statement.is_empty()
        || statement.starts_with(':')
        || statement.starts_with("rem ")
        || statement == DEPARTURE
        || BOILERPLATE.contains(&statement)
}

/// `None` when the line pipes, redirects or chains.
fn words(line: &str) -> Option<Vec<&str>> {
    let mut words = Vec::new();
    for (index, part) in line.split('"').enumerate() {
        match index % 2 {
            1 => words.push(part),
            _ if part.contains(['&', '|', '<', '>', '^']) => return None,
            _ => words.extend(part.split_whitespace()),
        }
    }
    Some(words)
}

/// `None` when it uses any variable but the shim's own folder.
fn expand(word: &str, folder: &str) -> Option<String> {
    match word.strip_prefix("%dp0%").or_else(|| word.strip_prefix("%~dp0")) {
        Some(rest) if !rest.contains('%') => {
            let path = format!("{folder}\\{}", rest.trim_start_matches('\\'));
            Some(path.replace('\\', MAIN_SEPARATOR_STR))
        }
        _ => (!word.contains('%')).then(|| word.to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn target(lines: &[&str]) -> Option<String> {
        let Target { command, args, env } = parse(&lines.join("\r\n"), "D")?;
        let env = env.into_iter().map(|(name, value)| format!("{name}={value}"));
        Some(env.chain([command]).chain(args).collect::<Vec<_>>().join("|").replace('\\', "/"))
    }

    #[test]
    fn npm_shims_are_seen_through() {
        let script = [
            "@ECHO off",
            "GOTO start",
            ":find_dp0",
            "SET dp0=%~dp0",
            "EXIT /b",
            ":start",
            "SETLOCAL",
            "CALL :find_dp0",
            "@SET MODE=fast",
            r#"IF EXIST "%dp0%\node.exe" ("#,
            r#"  SET "_prog=%dp0%\node.exe""#,
            ") ELSE (",
            r#"  SET "_prog=node""#,
            "  SET PATHEXT=%PATHEXT:;.JS;=;%",
            ")",
            r#"endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%" --no-warnings "%dp0%\a b\cli.js" %*"#,
        ];
        assert_eq!(target(&script).unwrap(), "MODE=fast|node|--no-warnings|D/a b/cli.js");
        assert_eq!(target(&[&script[..8], &[r#""%dp0%\bin\tool.exe"   %*"#]].concat()).unwrap(), "D/bin/tool.exe");
    }

    #[test]
    fn pnpm_shims_keep_their_module_path() {
        let script = [
            "@SETLOCAL",
            "@IF NOT DEFINED NODE_PATH (",
            r#"  @SET "NODE_PATH=C:\store""#,
            ") ELSE (",
            r#"  @SET "NODE_PATH=C:\store;%NODE_PATH%""#,
            ")",
            r#"@IF EXIST "%~dp0\node.exe" ("#,
            r#"  "%~dp0\node.exe"  "%~dp0\..\tool\cli.js" %*"#,
            ") ELSE (",
            r#"  node  "%~dp0\..\tool\cli.js" %*"#,
            ")",
        ];
        assert_eq!(target(&script).unwrap(), "NODE_PATH=C:/store|node|D/../tool/cli.js");
    }

    #[test]
    fn a_batch_file_that_does_more_is_no_shim() {
        let launch = r#"node "%~dp0\cli.js" %*"#;
        assert!(target(&[launch]).is_some());
        for more in ["cd work", "set KEY=%OTHER%", "if exist lock (", launch] {
            assert_eq!(target(&[more, launch]), None, "{more}");
        }
        for other in ["echo %*", r#"node "%~dp0\cli.js" 2>NUL %*"#, r#"call "%~dp0\other.cmd" %*"#] {
            assert_eq!(target(&[other]), None, "{other}");
        }
    }
}
