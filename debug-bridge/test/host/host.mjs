// A real VS Code host: code-server with the packaged extension, and Chromium as its windows.
// `.ci/parts/debug-bridge` installs these programs and names them in the environment.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, openSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { chromium } from "playwright-core";
import { answers, eventually, freePort } from "../support/agent.mjs";

export const PATIENCE_SECONDS = 300;
const PROJECT = join(import.meta.dirname, "../..");

function program(variable) {
  assert.ok(process.env[variable], `${variable} is not set. Run .ci/parts/debug-bridge.`);
  return process.env[variable];
}

export class Host {
  home = mkdtempSync(join(tmpdir(), "debug-bridge-"));
  workspace = join(this.home, "作業 folder");

  /**
   * With `trusted: false`, workspace trust is on and nothing has been trusted.
   * Give `port` only in a network of the test's own.
   */
  async start({ trusted = true, settings = {}, port } = {}) {
    const codeServer = program("CODE_SERVER");
    const env = {
      HOME: this.home,
      PATH: `${dirname(codeServer)}:/usr/bin:/bin`,
      LANG: "C.UTF-8",
      EXTENSIONS_GALLERY: "{}",
      DEBUGPY_PYTHON: program("DEBUGPY_PYTHON"),
    };
    cpSync(join(import.meta.dirname, "workspace"), this.workspace, { recursive: true });
    this.port = port ?? (await freePort());
    this.url = `http://127.0.0.1:${this.port}/mcp`;
    this.configure(settings);

    const folders = [
      "--user-data-dir",
      join(this.home, "data"),
      "--extensions-dir",
      join(this.home, "extensions"),
    ];
    const installs = [join(PROJECT, "debug-bridge.vsix"), this.#packagePythonDebugger()];
    execFileSync(
      codeServer,
      [...folders, ...installs.flatMap((file) => ["--install-extension", file])],
      { env, cwd: this.home },
    );

    this.address = `127.0.0.1:${await freePort()}`;
    const flags = [
      "--auth",
      "none",
      "--disable-telemetry",
      "--disable-update-check",
      "--disable-proxy",
    ];
    if (trusted) flags.push("--disable-workspace-trust");
    const log = openSync(join(this.home, "code-server.log"), "w");
    this.server = spawn(codeServer, [...folders, "--bind-addr", this.address, ...flags], {
      env,
      cwd: this.home,
      detached: true,
      stdio: ["ignore", log, log],
    });
    // Its process group is its own, so an interrupt would otherwise leave it running.
    for (const signal of ["SIGINT", "SIGTERM"]) {
      process.once(signal, () => this.stop().finally(() => process.exit(1)));
    }
    await eventually(
      "code-server",
      () => answers(`http://${this.address}/healthz`),
      PATIENCE_SECONDS,
    );
    this.browser = await chromium.launch({
      executablePath: program("CHROMIUM"),
      args: ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
  }

  /** Replaces the machine's settings. The port is never that of a user's bridge. */
  configure(settings) {
    const all = {
      "debugBridge.port": this.port,
      "workbench.startupEditor": "none",
      "chat.disableAIFeatures": true,
      ...settings,
    };
    for (const level of ["User", "Machine"]) {
      mkdirSync(join(this.home, "data", level), { recursive: true });
      writeFileSync(join(this.home, "data", level, "settings.json"), JSON.stringify(all));
    }
  }

  /** Extensions run only while a window is open. `query` says what it opens. */
  async openWindow(query = { folder: this.workspace }) {
    const page = await this.browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
    page.setDefaultTimeout(PATIENCE_SECONDS * 1000);
    const search = Object.entries(query).map(
      ([key, value]) => `${key}=${encodeURIComponent(value)}`,
    );
    await page.goto(`http://${this.address}/?${search.join("&")}`);
    const item = (text) => page.locator(".statusbar-item", { hasText: text });
    return {
      page,
      item,
      listening: () => item(`Debug Bridge: ${this.port}`).waitFor(),
      crash: () => assert.rejects(page.goto("chrome://crash")),
      // Leaving the page lets the workbench shut its extensions down; killing it would not.
      close: () => page.goto("about:blank").then(() => page.close()),
    };
  }

  /** Closes the windows and ends code-server with everything that it started. */
  async stop() {
    await this.browser?.close();
    if (this.server?.exitCode === null && this.server.signalCode === null) {
      process.kill(-this.server.pid, "SIGKILL");
      await once(this.server, "exit");
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  #packagePythonDebugger() {
    const out = join(this.home, "python-debugger.vsix");
    const flags = ["--no-dependencies", "--allow-missing-repository", "--skip-license"];
    execFileSync(join(PROJECT, "node_modules/.bin/vsce"), ["package", ...flags, "--out", out], {
      cwd: join(import.meta.dirname, "python-debugger"),
    });
    return out;
  }
}
