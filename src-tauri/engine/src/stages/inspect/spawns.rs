//! Finds the names of the programs that a server's source starts. It reads text, and runs nothing.

use std::collections::BTreeMap;

use super::sources::Dialect;

use crate::model::{Environment, SpawnStyle};

const JAVASCRIPT_MODULES: [&str; 5] = ["child_process", "execa", "cross-spawn", "Bun.spawn", "Deno.Command"];
const JAVASCRIPT_DIRECT: &[&str] =
    &["spawn", "spawnSync", "execFile", "execFileSync", "execFileAsync", "execFilePromise", "spawnAsync", "Command"];
/// Those that search as a shell does, and the names that servers give their own helpers.
const JAVASCRIPT_RESOLVING: &[&str] = &[
    "exec",
    "execSync",
    "execAsync",
    "execPromise",
    "execa",
    "execaSync",
    "execaCommand",
    "executeCommand",
    "runCommand",
];
const PYTHON_DIRECT: &[&str] =
    &["run", "call", "check_call", "check_output", "Popen", "create_subprocess_exec", "run_process", "open_process"];
const PYTHON_RESOLVING: &[&str] = &["system", "popen", "getoutput", "getstatusoutput", "create_subprocess_shell"];
/// Parts of one operating system or of a shell, and helpers that servers try in turn. Their absence is no news.
#[rustfmt::skip]
const UNREMARKABLE: &[&str] = &[
    "open", "xdg-open", "start", "explorer", "osascript", "cmd", "powershell", "pwsh", "wsl", "wslpath", "wslview",
    "taskkill", "tasklist", "wmic", "reg", "where", "which", "command", "type", "cd", "echo", "exit", "export", "set",
    "source", "test", "dir", "chcp", "ver", "kill", "pkill", "pgrep", "ps", "lsof", "netstat", "ss", "sw_vers",
    "sysctl", "defaults", "security", "launchctl", "systemctl", "mdfind", "plutil", "xcrun", "xcode-select", "pbcopy",
    "pbpaste", "clip", "xclip", "xsel", "wl-copy", "wl-paste", "notify-send", "screencapture", "say", "afplay", "sudo",
    "sh", "bash", "zsh", "uname", "ldd", "getconf", "icacls", "attrib", "chmod", "ioreg", "scutil", "ipconfig",
    "ifconfig", "ip", "nvidia-smi", "brew", "apt", "apt-get", "winget", "choco", "pip", "pip3", "python", "python3",
    "py", "node", "npm", "npx", "script",
];

/// Each program with the way in which it is looked up.
pub(super) fn programs(files: &[(Dialect, String)], env: &Environment) -> BTreeMap<String, SpawnStyle> {
    let has = |words: &[&str]| files.iter().any(|(_, text)| words.iter().any(|word| text.contains(word)));
    let mut found = BTreeMap::new();
    if !has(&JAVASCRIPT_MODULES) && !has(&["subprocess", "os.system", "os.popen", "anyio"]) {
        return found;
    }
    let resolves_itself = has(&["cross-spawn"]);
    for (dialect, text) in files {
        for (at, _) in text.match_indices('(') {
            let Some(style) = spawn_style(*dialect, text, at) else { continue };
            let arguments = &text[at + 1..];
            let Some(name) = value_of(arguments, &text[..at], text, env).and_then(|line| program_in(&line)) else {
                continue;
            };
            let options = &arguments[..arguments.floor_char_boundary(300)];
            found
                .insert(name, if resolves_itself || options.contains("shell") { SpawnStyle::Resolving } else { style });
        }
    }
    found
}

fn is_identifier_part(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$'
}

fn last_identifier(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(is_identifier_part).len())
}

/// `Some` if the parenthesis at `at` opens a call that starts a program.
fn spawn_style(dialect: Dialect, text: &str, at: usize) -> Option<SpawnStyle> {
    // TypeScript compiles a call to `(0, child_process_1.spawn)(…)`.
    let (before, function) = last_identifier(text[..at].strip_suffix(')').unwrap_or(&text[..at]));
    let (direct, resolving) = match dialect {
        Dialect::JavaScript => (JAVASCRIPT_DIRECT, JAVASCRIPT_RESOLVING),
        Dialect::Python => (PYTHON_DIRECT, PYTHON_RESOLVING),
    };
    let style = match function {
        "" => return None,
        _ if direct.contains(&function) => SpawnStyle::Direct,
        _ if resolving.contains(&function) => SpawnStyle::Resolving,
        _ => return None,
    };
    let receiver = before.strip_suffix('.').map(|before| last_identifier(before).1);
    let starts_programs = match (dialect, receiver) {
        (Dialect::JavaScript, Some(receiver)) => {
            ["cp", "proc", "Bun", "Deno"].contains(&receiver)
                || receiver.to_lowercase().contains("child")
                || before.trim_end_matches(['.', ')', '"', '\'']).ends_with("child_process")
        }
        (Dialect::JavaScript, None) => function != "Command",
        (Dialect::Python, Some(receiver)) => {
            ["subprocess", "sp", "os"].contains(&receiver)
                || (["asyncio", "anyio"].contains(&receiver) && function.contains("process"))
        }
        (Dialect::Python, None) => {
            text.lines().any(|line| line.starts_with("from subprocess import") && line.contains(function))
        }
    };
    (starts_programs && !is_commentary(dialect, before)).then_some(style)
}

/// Whether the text ends inside a comment or a docstring.
fn is_commentary(dialect: Dialect, before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
    match dialect {
        Dialect::JavaScript => {
            line.starts_with(['*']) || line.starts_with("/*") || line.starts_with("//") || line.contains(" // ")
        }
        Dialect::Python => line.starts_with('#') || line.contains(" # ") || before.matches("\"\"\"").count() % 2 == 1,
    }
}

/// The text of a literal, of a list's first item, or of a variable that is given one.
fn value_of(expression: &str, earlier: &str, file: &str, env: &Environment) -> Option<String> {
    let literal = |expression: &str| {
        let expression = expression.trim_start().trim_start_matches(['[', '(', ' ', '\t', '\r', '\n']);
        let expression = expression.strip_prefix('f').unwrap_or(expression);
        let quote = expression.chars().next().filter(|c| "\"'`".contains(*c))?;
        Some(expression[1..].split(quote).next()?.to_owned())
    };
    let (mut expression, mut earlier) = (expression, earlier);
    // `run(command)`, `command = [PROGRAM, …]`, `PROGRAM = "name"`.
    for _ in 0..3 {
        if let Some(text) = literal(expression) {
            return Some(text);
        }
        let start = expression.trim_start_matches(['[', '*', ' ', '\t', '\r', '\n']);
        if let Some((variable, default)) = setting_with_default(start) {
            return env.get(variable).map(str::to_owned).or_else(|| literal(default));
        }
        let (name, after) = start.split_at(start.find(|c| !is_identifier_part(c))?);
        if name.is_empty() || after.starts_with(['.', '(', '[']) {
            return None;
        }
        // A constant may stand anywhere; any other name only counts just above its use.
        let from = if name.contains(char::is_lowercase) {
            earlier.floor_char_boundary(earlier.len().saturating_sub(1500))
        } else {
            0
        };
        let assigned = earlier[from..].rmatch_indices(name).find_map(|(at, _)| {
            let (before, rest) = (&file[..from + at], &file[from + at + name.len()..]);
            let value =
                rest.trim_start_matches(' ').strip_prefix('=').filter(|value| !value.starts_with(['=', '>']))?;
            (!before.ends_with(|c| is_identifier_part(c) || c == '.')).then_some((value, before))
        });
        (expression, earlier) = assigned?;
    }
    None
}

/// `process.env.NAME || default` or `os.getenv("NAME", default)`.
fn setting_with_default(expression: &str) -> Option<(&str, &str)> {
    if let Some(rest) = expression.strip_prefix("process.env.") {
        let (name, rest) = rest.split_at(rest.find(|c| !is_identifier_part(c))?);
        let rest = rest.trim_start();
        return Some((name, rest.strip_prefix("||").or(rest.strip_prefix("??"))?));
    }
    let rest = expression.strip_prefix("os.getenv(").or(expression.strip_prefix("os.environ.get("))?;
    let (name, default) = rest.split_once(',').filter(|(name, _)| !name.contains(')'))?;
    Some((name.trim_matches(['"', '\'', ' ']), default))
}

/// The first word of a command line, if it is a plain name worth looking for.
fn program_in(line: &str) -> Option<String> {
    let name = line.split_whitespace().next()?;
    let is_plain = name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-+".contains(c));
    (is_plain && !UNREMARKABLE.contains(&name)).then(|| name.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Os;

    fn names(dialect: Dialect, source: &str) -> String {
        let env = Environment::inherited(Os::Linux, [("CHOSEN", "picked")]);
        programs(&[(dialect, source.to_owned())], &env).into_keys().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn javascript_calls_are_found() {
        let source = r#"
            import { spawn } from "node:child_process";
            const TOOL = process.env.TOOL_PATH || "by-default", OTHER = process.env.CHOSEN ?? "unused";
            spawn("plain", []); (0, child_process_1.execFile)('compiled'); execSync(`line --flag ${x}`);
            require("child_process").spawnSync("inline"); spawn(TOOL); spawn(OTHER);"#;
        assert_eq!(names(Dialect::JavaScript, source), "by-default compiled inline line picked plain");
    }

    #[test]
    fn python_calls_are_found() {
        let source = "import subprocess\nBIN = 'constant'\ndef f(q):\n    cmd = [\n        BIN, q]\n    subprocess.run(cmd)\n    \
            subprocess.Popen(['listed', q])\n    os.system(f'line {q}')\n    asyncio.create_subprocess_exec('async', q)";
        assert_eq!(names(Dialect::Python, source), "async constant line listed");
    }

    #[test]
    fn lookalikes_are_not() {
        let javascript = "import 'child_process';\n// spawn('old')\ndb.exec('vacuum'); /a/.exec('abc'); spawn('xdg-open');\n\
            new Command('serve'); spawn(process.execPath); function f(program) { spawn(program) }";
        assert_eq!(names(Dialect::JavaScript, javascript), "");
        let python = "import subprocess\nmcp.run('stdio')\n# subprocess.run(['old'])\n\"\"\"subprocess.run(['doc'])\"\"\"\nrun('x')";
        assert_eq!(names(Dialect::Python, python), "");
    }
}
