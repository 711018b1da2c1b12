// A whole scratch desktop: a display, a window manager, a session bus and a home folder.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { Bus } from "./bus.js";
import { until } from "./wait.js";

export const SCRIPTED = join(import.meta.dirname, "../../fixtures/scripted-server.cjs");
const GUARDED = join(import.meta.dirname, "../../fixtures/protocol/oauth.cjs");

// No service folders, so that nothing of the real desktop can be activated.
const busConfig = (socket) => `<busconfig><type>session</type><listen>unix:path=${socket}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

export class Desktop {
  #children = [];
  root = mkdtempSync(join(tmpdir(), "trilight-window-"));
  home = join(this.root, "home");

  static async start({ tray = true, env = {} } = {}) {
    const self = new Desktop();
    mkdirSync(self.home);
    self.env = {
      PATH: `${join(self.root, "bin")}:${dirname(process.execPath)}:/usr/bin:/bin`,
      HOME: self.home,
      SHELL: "/bin/sh",
      LANG: "C.UTF-8",
      TMPDIR: self.root,
      XDG_RUNTIME_DIR: self.root,
      TRILIGHT_HOME: join(self.root, "data"),
      TRILIGHT_SYSTEM_ROOT: join(self.root, "system"),
      TRILIGHT_PAGE: process.env.TRILIGHT_PAGE,
      GSETTINGS_BACKEND: "memory",
      NO_AT_BRIDGE: "1",
      WEBKIT_DISABLE_COMPOSITING_MODE: "1",
      ...env,
    };
    // The app asks a login shell for PATH, and /etc/profile drops a Node.js that a version manager installed.
    self.write(".profile", `PATH='${dirname(process.execPath)}':$PATH\n`);
    const screen = ["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-noreset"];
    self.env.DISPLAY = `:${await self.#firstLine("Xvfb", screen)}`;
    const config = self.write("../bus.conf", busConfig(join(self.root, "bus")));
    const address = await self.#firstLine("dbus-daemon", ["--config-file", config, "--print-address"]);
    self.env.DBUS_SESSION_BUS_ADDRESS = address;
    self.bus = await Bus.join(address, { tray });
    self.spawn("openbox");
    await until("the window manager", () => self.run("wmctrl", "-m"));
    return self;
  }

  /** Starts a program in a process group of its own, which `stop` ends. */
  spawn(program, args = [], { env = {}, stdio = "ignore" } = {}) {
    const child = spawn(program, args, { env: { ...this.env, ...env }, cwd: this.home, detached: true, stdio });
    this.#children.push(child);
    return child;
  }

  async #firstLine(program, args) {
    const child = this.spawn(program, args, { stdio: ["ignore", "pipe", "ignore"] });
    await once(child, "spawn");
    return String(await once(child.stdout, "data")).trim();
  }

  async run(program, ...args) {
    return (await promisify(execFile)(program, args, { env: this.env, cwd: this.home })).stdout;
  }

  async stop() {
    this.bus.leave();
    for (const child of this.#children.reverse()) {
      if (child.exitCode !== null || child.signalCode !== null) continue;
      process.kill(-child.pid);
      await once(child, "exit");
    }
    rmSync(this.root, { recursive: true, force: true, maxRetries: 20 });
  }

  /** Saves a file under the home folder as an editor does, by renaming. */
  write(name, content, mode) {
    const path = join(this.home, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.new`, typeof content === "string" ? content : JSON.stringify(content, null, 2), { mode });
    renameSync(`${path}.new`, path);
    return path;
  }

  read(name) {
    return readFileSync(join(this.home, name), "utf8");
  }

  /** The config entry of a server that behaves as `script` says; see scripted-server.cjs. */
  scripted(name, script = {}) {
    this.write(`servers/${name}.jsonl`, "");
    return { command: process.execPath, args: [SCRIPTED, this.write(`servers/${name}.json`, script)] };
  }

  /** Starts a scripted server that demands a sign-in, and gives its origin. */
  async guarded(name) {
    const [, script] = this.scripted(name).args;
    const line = await this.#firstLine(process.execPath, [GUARDED, script]);
    return `http://127.0.0.1:${line.match(/\d+/)[0]}`;
  }

  /** What has happened to a scripted server: its `start` events, or its requests of one method. */
  events(name, kind) {
    const lines = this.read(`servers/${name}.jsonl`).split("\n").filter(Boolean);
    return lines.map((line) => JSON.parse(line)).filter(({ event }) => event === kind);
  }

  /** The id of the native window with exactly this title, if it is open. */
  async findWindow(title) {
    const rows = (await this.run("wmctrl", "-l")).split("\n").map((line) => line.match(/^(\S+) +\S+ +\S+ (.*)$/));
    return rows.find((row) => row?.[2] === title)?.[1];
  }

  window(title) {
    return until(`the window "${title}"`, () => this.findWindow(title));
  }

  async close(title) {
    await this.run("wmctrl", "-i", "-c", await this.window(title));
    await until(`"${title}" to close`, async () => !(await this.findWindow(title)));
  }

  /** Presses Yes in a native dialog. */
  confirm(title) {
    return this.answer(title, ["alt+y"]);
  }

  /** Types into a native dialog, and presses `keys` until it goes. */
  async answer(title, keys, text) {
    await this.run("xdotool", "windowactivate", "--sync", await this.window(title));
    if (text) {
      await this.run("xdotool", "key", "ctrl+l", "ctrl+a");
      await this.run("xdotool", "type", text);
    }
    await until(`"${title}" to be answered`, async () => {
      if (!(await this.findWindow(title))) return true;
      await this.run("xdotool", "key", ...keys, "sleep", "1");
    });
  }
}
