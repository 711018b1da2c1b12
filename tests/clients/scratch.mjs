// A scratch machine in which Trilight and a real client are run on the same files.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

import { DRIVERS } from "./drivers.mjs";

const { TRILIGHT_BIN } = process.env;
const SESSION = fileURLToPath(new URL("session.mjs", import.meta.url));
const RECORDER = fileURLToPath(new URL("../fixtures/scripted-server.cjs", import.meta.url));

// Containers often forbid a network namespace. The clients are signed out, with telemetry off, either way.
const OFFLINE = spawnSync("unshare", ["-rn", "true"]).status === 0 ? ["unshare", "-rn"] : [];

export class Scratch {
  /** The names that were last registered in each client. */
  #registered = {};

  constructor(t) {
    this.root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "trilight-clients-")));
    t.after(() => fs.rmSync(this.root, { recursive: true, force: true }));
    this.project = path.join(this.root, "shop");
    /** Where the programs are run. */
    this.cwd = this.project;
    this.env = {
      HOME: path.join(this.root, "home"),
      PATH: "/usr/bin:/bin",
      TRILIGHT_HOME: path.join(this.root, "data"),
      TRILIGHT_SYSTEM_ROOT: path.join(this.root, "system"),
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DO_NOT_TRACK: "1",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
    };
    for (const folder of [this.project, this.env.HOME]) fs.mkdirSync(path.join(folder, "sub"), { recursive: true });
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

  /** Writes the user's own file for a client. The entries are in the common form, and `more` goes beside them. */
  register(id, servers, more = {}) {
    const { file, config } = DRIVERS[id];
    const content = config(servers);
    this.#registered[id] = Object.keys(servers);
    const trust = id === "claude-code" ? this.trusted : {};
    return this.write(`home/${file}`, typeof content === "string" ? content : { ...trust, ...content, ...more });
  }

  /** The command line of a server that acts out `script`, and records what happens to it. */
  scripted(name, script, ...args) {
    return [process.execPath, RECORDER, this.write(`${name}.json`, script), ...args];
  }

  /** The same for a sound server. */
  recorder(name, ...args) {
    return this.scripted(name, {}, ...args);
  }

  /** What that server has recorded. The record is cleared. */
  takeEvents(name) {
    const log = path.join(this.root, `${name}.jsonl`);
    if (!fs.existsSync(log)) return [];
    const lines = fs.readFileSync(log, "utf8").trim().split("\n");
    fs.rmSync(log);
    return lines.map((line) => JSON.parse(line));
  }

  /** How that server was last started, or undefined. The record is cleared. */
  takeStart(name) {
    return this.takeEvents(name).findLast(({ event }) => event === "start");
  }

  run([program, ...args]) {
    const done = spawnSync(program, args, {
      cwd: this.cwd,
      env: this.env,
      encoding: "utf8",
      input: "",
      timeout: 600_000,
      maxBuffer: 64 << 20,
    });
    if (done.error) throw done.error;
    return done;
  }

  client(id, ...args) {
    return this.run([...OFFLINE, ...DRIVERS[id].program(), ...args]);
  }

  /**
   * One headless session of a real client, in which a stand-in model calls each tool that matches the pattern `tool`.
   * Gives `{ offered, calls: [{ name, answer }], status, output }`.
   */
  session(id, { tool, arguments: input = {}, allow = true, servers = this.#registered[id], flags = [] }) {
    const { program, file, task } = DRIVERS[id];
    const order = {
      id,
      program: program(),
      tool,
      input,
      allow,
      servers,
      flags,
      root: this.root,
      isOffline: OFFLINE.length > 0,
    };
    const line = task
      ? [process.execPath, SESSION, JSON.stringify(order)]
      : [...program(), path.join(this.env.HOME, file), tool];
    const { stdout, stderr, status } = this.run([...OFFLINE, ...line]);
    if (status !== 0) throw new Error(stderr);
    return JSON.parse(stdout);
  }

  trilight(...args) {
    const { stdout, stderr, status } = this.run([TRILIGHT_BIN, ...args, "--json"]);
    if (status > 1) throw new Error(stderr);
    return JSON.parse(stdout);
  }
}
