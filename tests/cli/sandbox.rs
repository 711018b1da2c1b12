//! A scratch machine for one test: its own home, data folder, PATH and scripted servers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const TRILIGHT: &str = env!("CARGO_BIN_EXE_trilight");

pub struct Sandbox {
    root: TempDir,
    pub home: PathBuf,
    pub data: PathBuf,
    pub project: PathBuf,
    /// First on PATH, and empty at first.
    pub bin: PathBuf,
    pub env: BTreeMap<String, String>,
}

impl Sandbox {
    pub fn new() -> Self {
        let root = tempfile::Builder::new().prefix("trilight-").tempdir().unwrap();
        let [home, data, project, bin, system] = ["home", "data", "shop", "bin", "system"].map(|n| root.path().join(n));
        for folder in [&home, &project, &bin] {
            fs::create_dir(folder).unwrap();
        }
        let text = |path: &Path| path.display().to_string();
        let mut env = vec![("TRILIGHT_HOME", text(&data)), ("TRILIGHT_SYSTEM_ROOT", text(&system))];
        env.extend([("HOME", text(&home)), ("LANG", "C.UTF-8".into())]);
        if cfg!(windows) {
            let windows = env::var("SystemRoot").unwrap();
            env.extend([
                ("PATH", format!("{};{windows}\\System32", text(&bin))),
                ("PATHEXT", ".COM;.EXE;.BAT;.CMD".into()),
                ("ComSpec", format!("{windows}\\System32\\cmd.exe")),
                ("SystemRoot", windows),
                ("USERPROFILE", text(&home)),
                ("APPDATA", text(&home.join("AppData\\Roaming"))),
                ("LOCALAPPDATA", text(&home.join("AppData\\Local"))),
                ("TEMP", text(root.path())),
            ]);
        } else {
            env.push(("PATH", format!("{}:/usr/bin:/bin", text(&bin))));
        }
        let env = env.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        Self { root, home, data, project, bin, env }
    }

    /// For real servers, whose launch a loaded machine must not turn amber.
    pub fn patient() -> Self {
        let mut sandbox = Self::new();
        sandbox.env.insert("MCP_TIMEOUT".into(), "300000".into());
        sandbox
    }

    /// `path` is absolute, or under the home folder.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let file = self.home.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(&file, content).unwrap();
        file
    }

    pub fn write_json(&self, path: impl AsRef<Path>, content: Value) -> PathBuf {
        self.write(path, format!("{content:#}"))
    }

    #[cfg(unix)]
    pub fn write_script(&self, path: impl AsRef<Path>, body: &str) -> PathBuf {
        use std::os::unix::fs::PermissionsExt;
        let file = self.write(path, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).unwrap();
        file
    }

    /// Installs a Node.js script as npm does on this system, with Node.js on PATH.
    pub fn install_node_tool(&mut self, name: &str, source: &str) {
        let script = self.write(self.bin.join(format!("{name}-cli.cjs")), source);
        #[cfg(unix)]
        self.write_script(self.bin.join(name), &format!("exec node '{}' \"$@\"", script.display()));
        #[cfg(windows)]
        {
            let file = script.file_name().unwrap().display();
            self.write(self.bin.join(format!("{name}.cmd")), format!("@node \"%~dp0\\{file}\" %*\r\n"));
            self.write(self.bin.join(name), "#!/bin/sh\n");
        }
        let folders = env::split_paths(&self.env["PATH"]).chain(node().parent().map(PathBuf::from));
        let path = env::join_paths(folders).unwrap().into_string().unwrap();
        self.env.insert("PATH".into(), path);
    }

    /// Registers these servers in Claude Code's user scope.
    pub fn register(&self, servers: Value) -> PathBuf {
        self.write_json(".claude.json", json!({ "mcpServers": servers }))
    }

    /// The same for any of these clients. The entries are in the common form.
    pub fn register_in(&self, client: &str, mut servers: Value) -> PathBuf {
        let entries = servers.as_object_mut().unwrap();
        match client {
            "claude-code" => self.register(servers),
            "codex" => {
                let mut text = String::new();
                for (name, entry) in entries {
                    text += &format!("[mcp_servers.'{name}']\n");
                    text.extend(entry.as_object().unwrap().iter().map(|(key, value)| format!("{key} = {value}\n")));
                }
                self.write(".codex/config.toml", text)
            }
            "opencode" => {
                for entry in entries.values_mut() {
                    let words: Value =
                        [&entry["command"]].into_iter().chain(entry["args"].as_array().unwrap()).cloned().collect();
                    *entry = json!({ "type": "local", "command": words });
                }
                self.write_json(".config/opencode/opencode.json", json!({ "mcp": servers }))
            }
            "cursor" => self.write_json(".cursor/mcp.json", json!({ "mcpServers": servers })),
            "gemini" | "qwen" => self.write_json(format!(".{client}/settings.json"), json!({ "mcpServers": servers })),
            other => panic!("no file is known for {other}"),
        }
    }

    /// An entry that runs `tests/fixtures/scripted-server.cjs` with this script.
    pub fn server(&self, name: &str, script: Value) -> Value {
        let script = self.write_json(self.root.path().join(format!("{name}.json")), script);
        json!({ "command": node(), "args": [fixture("scripted-server.cjs"), script] })
    }

    /// What the scripted server `name` recorded: `start`, `orphan`, or a method's name.
    pub fn events(&self, name: &str, event: &str) -> Vec<Value> {
        let log = fs::read_to_string(self.root.path().join(format!("{name}.jsonl"))).unwrap_or_default();
        log.lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .filter(|e| e["event"] == event)
            .collect()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(TRILIGHT);
        command.args(args).env_clear().envs(&self.env).current_dir(&self.home).stdin(Stdio::null());
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        let Output { status, stdout, stderr } = self.command(args).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: status.code().unwrap(), stdout: text(stdout), stderr: text(stderr) }
    }

    pub fn check(&self, args: &[&str]) -> Report {
        self.report("check", args)
    }

    /// Runs `check` or `list` for its JSON, and holds the exit status to what that says.
    pub fn report(&self, verb: &str, args: &[&str]) -> Report {
        let run = self.run(&[&[verb, "--json"], args].concat());
        let report = Report(serde_json::from_str(&run.stdout).unwrap_or_else(|_| panic!("no JSON: {run:?}")));
        let findings = report.findings();
        let failed = findings.iter().any(|finding| finding["severity"] == "error")
            || report.servers().iter().any(|server| lights(server).contains("fail"));
        assert_eq!(run.code, i32::from(failed), "{run:?}");
        for finding in findings {
            let words = format!("{} {}", finding["message"], finding["remedy"]);
            assert!(finding["message"] != finding["code"] && !words.contains("{$"), "not worded: {finding}");
            assert!(finding["severity"] != "error" || finding["remedy"].is_string(), "no remedy: {finding}");
        }
        report
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub struct Report(pub Value);

impl Report {
    pub fn servers(&self) -> &[Value] {
        self.0["servers"].as_array().unwrap()
    }

    /// By `name` or `client/name`.
    #[track_caller]
    pub fn server(&self, wanted: &str) -> &Value {
        let text = |server: &Value, key: &str| server[key].as_str().unwrap().to_owned();
        let matches =
            |s: &&Value| s["name"] == wanted || format!("{}/{}", text(s, "client"), text(s, "name")) == wanted;
        self.servers().iter().find(matches).unwrap_or_else(|| panic!("no server {wanted} in {:#}", self.0))
    }

    /// Of every file and server.
    pub fn findings(&self) -> Vec<&Value> {
        let holders = self.0["files"].as_array().unwrap().iter().chain(self.servers());
        holders.flat_map(|holder| holder["findings"].as_array().unwrap()).collect()
    }

    /// Asserts a server's lights, such as "pass pass fail", and that it has findings with these codes.
    #[track_caller]
    pub fn expect(&self, name: &str, states: &str, wanted_codes: &[&str]) -> &Value {
        let server = self.server(name);
        let holds = lights(server) == states && wanted_codes.iter().all(|code| codes(server).contains(code));
        assert!(holds, "wanted {states} {wanted_codes:?}, got {} {:#}", lights(server), server["findings"]);
        server
    }
}

pub fn lights(server: &Value) -> String {
    ["launch", "tools", "call"].map(|layer| server["layers"][layer]["state"].as_str().unwrap()).join(" ")
}

pub fn codes(holder: &Value) -> Vec<&str> {
    holder["findings"].as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}

/// `entry` with more keys.
pub fn with(mut entry: Value, more: Value) -> Value {
    entry.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    entry
}

/// A shell command that becomes the server of this entry.
#[cfg(unix)]
pub fn becomes(entry: &Value) -> String {
    let words = [&entry["command"]].into_iter().chain(entry["args"].as_array().unwrap());
    format!("exec {}", words.map(Value::to_string).collect::<Vec<_>>().join(" "))
}

/// A tool that takes no arguments. A safe one is marked read-only and closed to the world.
pub fn tool(name: &str, safe: bool) -> Value {
    let plain = json!({ "name": name, "description": name, "inputSchema": { "type": "object", "properties": {} } });
    if safe { with(plain, json!({ "annotations": { "readOnlyHint": true, "openWorldHint": false } })) } else { plain }
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join("fixtures").join(name)
}

pub fn node() -> PathBuf {
    let name = format!("node{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap();
    env::split_paths(&path).map(|folder| folder.join(&name)).find(|file| file.is_file()).expect("Node.js is needed")
}

/// The limit is generous because it guards against a hang; it measures nothing.
#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(25));
    }
}

pub fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}
