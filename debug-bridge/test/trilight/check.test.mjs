// Trilight against the bridge in a real host. `.ci/parts/debug-bridge` gives this test a network and a process
// table of its own, so that the usual port is free and no other editor counts as the host.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Host, PATIENCE_SECONDS } from "../host/host.mjs";
import { answers, connect, eventually } from "../support/agent.mjs";

const USUAL_PORT = 6589;

function trilight(t, url) {
  assert.ok(process.env.TRILIGHT_BIN, "TRILIGHT_BIN is not set. Run .ci/parts/debug-bridge.");
  const home = mkdtempSync(join(tmpdir(), "trilight-"));
  t.after(() => rmSync(home, { recursive: true }));
  const mcpServers = { "vscode-debug": { type: "http", url } };
  writeFileSync(join(home, ".claude.json"), JSON.stringify({ mcpServers }));
  const env = {
    HOME: home,
    TRILIGHT_HOME: join(home, "data"),
    TRILIGHT_SYSTEM_ROOT: join(home, "system"),
    MCP_TIMEOUT: String(PATIENCE_SECONDS * 1000),
    LANG: "C.UTF-8",
  };
  return (...flags) => {
    const args = ["check", "vscode-debug", "--json", ...flags];
    const { stdout, status } = spawnSync(process.env.TRILIGHT_BIN, args, { env, cwd: home });
    const [server] = JSON.parse(stdout).servers;
    const lights = ["launch", "tools", "call"].map((layer) => server.layers[layer].state).join(" ");
    return { ...server, status, lights, codes: server.findings.map(({ code }) => code) };
  };
}

test("Trilight proves the bridge, spares a session, and lets it sleep", async (t) => {
  const host = new Host();
  t.after(() => host.stop());
  await host.start({ port: USUAL_PORT });
  const window = await host.openWindow();
  await window.listening();
  const check = trilight(t, host.url);
  const agent = await connect(t, host.url, { timeoutSeconds: PATIENCE_SECONDS });

  const idle = check("--deep");
  assert.deepEqual([idle.lights, idle.called], ["pass pass pass", "debug_status"]);
  assert.equal(idle.deep.state, "pass", JSON.stringify(idle.deep));
  assert.deepEqual((await agent.status()).sessions, []);

  const program = join(host.workspace, "sum.js");
  await agent.ok("start_debug", { config: { type: "node", program, stopOnEntry: true } });
  const before = await agent.status();
  const busy = check("--deep");
  assert.deepEqual([busy.lights, busy.deep.state], ["pass pass pass", "skipped"]);
  assert.deepEqual((await agent.status()).sessions, before.sessions);
  await agent.ok("stop_debug");

  await window.close();
  const closed = async () => !(await answers(host.url));
  await eventually("the port to close", closed, PATIENCE_SECONDS);
  const dead = check();
  assert.deepEqual([dead.lights, dead.status], ["fail skipped skipped", 1]);

  await host.stop();
  const asleep = check();
  assert.deepEqual([asleep.lights, asleep.status], ["skipped skipped skipped", 0]);
  assert.ok(asleep.codes.includes("asleep"));
});
