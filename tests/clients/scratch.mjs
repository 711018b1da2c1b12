// A scratch machine in which Trilight and a real client are run on the same files.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const { TRILIGHT_BIN, CLIENT_PROGRAMS } = process.env;
const RECORDER = fileURLToPath(new URL("../fixtures/scripted-server.cjs", import.meta.url));
const platform = `${process.platform}-${process.arch}`;
const installed = (file) => path.join(CLIENT_PROGRAMS, "..", file);

const PROGRAMS = {
  "claude-code": () => [installed(`@anthropic-ai/claude-code-${platform}/claude`)],
  codex: () => [process.execPath, installed(".bin/codex")],
  gemini: () => [process.execPath, installed(".bin/gemini")],
  opencode: () => [installed(`opencode-${platform}/bin/opencode`)],
};

// Containers often forbid a network namespace. The clients are signed out, with telemetry off, either way.
const OFFLINE = spawnSync("unshare", ["-rn", "true"]).status === 0 ? ["unshare", "-rn"] : [];

export class Scratch {
  constructor(t) {
    this.root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "trilight-clients-")));
    t.after(() => fs.rmSync(this.root, { recursive: true, force: true }));
    this.project = path.join(this.root, "shop");
    this.env = {
      HOME: path.join(this.root, "home"),
      PATH: "/usr/bin:/bin",
      TRILIGHT_HOME: path.join(this.root, "data"),
      TRILIGHT_SYSTEM_ROOT: path.join(this.root, "system"),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
    };
    for (const folder of [path.join(this.project, "sub"), this.env.HOME]) fs.mkdirSync(folder, { recursive: true });
    this.trusted = { projects: { [this.project]: { hasTrustDialogAccepted: true } } };
    this.write("home/.claude.json", this.trusted);
    this.write("home/.gemini/trustedFolders.json", { [this.project]: "TRUST_FOLDER" });
  }

  write(relative, content) {
    const file = path.join(this.root, relative);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    fs.writeFileSync(file, isRaw ? content : JSON.stringify(content, null, 2));
    return file;
  }

  /** The command line of a server that records how it was started. */
  recorder(name, ...args) {
    return [process.execPath, RECORDER, this.write(`${name}.json`, {}), ...args];
  }

  /** How that server was last started, or undefined. The record is cleared. */
  takeStart(name) {
    const log = path.join(this.root, `${name}.jsonl`);
    if (!fs.existsSync(log)) return undefined;
    const events = fs
      .readFileSync(log, "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    fs.rmSync(log);
    return events.findLast(({ event }) => event === "start");
  }

  run([program, ...args]) {
    const done = spawnSync(program, args, {
      cwd: this.project,
      env: this.env,
      encoding: "utf8",
      input: "",
      timeout: 180_000,
    });
    if (done.error) throw done.error;
    return done;
  }

  client(id, ...args) {
    return this.run([...OFFLINE, ...PROGRAMS[id](), ...args]);
  }

  trilight(...args) {
    const { stdout, stderr, status } = this.run([TRILIGHT_BIN, ...args, "--json"]);
    if (status > 1) throw new Error(stderr);
    return JSON.parse(stdout);
  }
}
