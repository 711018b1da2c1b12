import { strFromU8, unzipSync } from "fflate";
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { App, published, scratchDesktop, until } from "./kit/index.js";

const SECRET = "planted-0f9a7c41d2e85b36";
const LAUNCHING = "probe probe_all try_check deep_check propose_repairs apply_repair preview_bundle".split(" ");

test("the main job, on published servers", async (t) => {
  const desktop = await scratchDesktop(t);
  const { bus, home } = desktop;
  const mcpServers = {
    files: published("@modelcontextprotocol/server-filesystem", "2026.8.31", "mcp-server-filesystem", home),
    codex: published("codex-mcp-server", "1.4.10", "codex-mcp-server"),
    queues: { ...desktop.scripted("queues", { stderr: `using ${SECRET}\n` }), env: { API_KEY: SECRET } },
    spare: desktop.scripted("spare"),
  };
  desktop.write(".claude.json", { mcpServers });
  const app = await App.open(desktop);

  await t.test("the first run shows what it would run and call, and launches nothing", async () => {
    await app.sees("Found 4 servers");
    await app.sees(/mcp-server-filesystem[^]*list_directory/);
    await bus.item(/not been started/);
    assert.equal(await until("the tray icon", () => bus.icon()), "idle");
    const args = { id: "any", kind: "now", steps: [], subject: { kind: "files" }, proposal: "any" };
    const ask = (command, args) => window.__TAURI_INTERNALS__.invoke(command, args).catch((why) => why.id);
    for (const command of LAUNCHING)
      assert.equal(await app.evaluate(ask, command, args), "desktop-no-consent", command);
    assert.deepEqual(desktop.events("queues", "start"), []);
  });

  await t.test("one click starts monitoring of the servers left ticked", async () => {
    await app.click("spare");
    await app.sees("the 3 ticked servers");
    await app.click("Start monitoring");
    await app.lights("files", "pass", "pass", "pass");
    await app.lights("codex", "pass", "pass", "fail");
    await app.lights("queues", "pass", "pass", "pass");
    assert.deepEqual(desktop.events("spare", "start"), []);
  });

  await t.test("the worst server is first, with its cause, its decisive line and its chart", async () => {
    assert.match((await app.texts('[role="option"]'))[0], /^codex/);
    await app.select("codex");
    await app.sees(/cannot start codex[^]*spawn codex ENOENT/, "main");
    await app.sees("Claude Code gives up at 30 s", "main");
  });

  await t.test("the tray shows the failure and names it", async () => {
    await bus.item(/^codex: calls failing since \d\d:\d\d$/);
    await until("a red tray icon", async () => (await bus.icon()) === "broken");
  });

  await t.test("Probe now shows each layer in turn and makes the call", async () => {
    desktop.scripted("spare", {
      delayMs: 4000,
      answer: { run: desktop.write("slow", "#!/bin/sh\nsleep 4; echo idle", 0o755) },
    });
    await app.select("spare");
    await app.sees("Not probed yet. It is probed only when you ask.", "main");
    await app.click("Probe now");
    await app.lights("spare", "running", "skipped", "skipped");
    await app.lights("spare", "answered", "answered", "running");
    await app.lights("spare", "pass", "pass", "pass");
    assert.equal(desktop.events("spare", "tools/call").length, 1);
  });

  await t.test("Probe all works from the window and from the tray", async () => {
    for (const probeAll of [() => app.click("Probe all"), () => bus.choose(/^Probe all/)]) {
      await app.idle();
      const before = desktop.events("queues", "tools/call").length;
      await probeAll();
      await until("another call", () => desktop.events("queues", "tools/call").length > before);
    }
  });

  await t.test("the bundle is previewed, then saved where the user says, with no secret in it", async () => {
    await app.click("Export bundle");
    assert.match((await app.report()).text, /cannot start codex[^]*tools\/list/);
    await app.pick("", 1);
    assert.match(await (await app.find("textarea", "report.json")).getAttribute("value"), /inner-program-missing/);
    await app.click("Save as");
    // Not even root can make a file there.
    await desktop.answer("Save the bundle", ["Return"], "/proc/out.zip");
    await app.sees("/proc/out.zip could not be saved", "dialog");
    await app.click("Save as");
    await desktop.answer("Save the bundle", ["Return"], join(home, "out"));
    await app.sees("Saved as ~/out.zip");
    const members = unzipSync(readFileSync(join(home, "out.zip")));
    assert.ok(Object.keys(members).some((name) => name.endsWith(".svg")));
    const { servers } = JSON.parse(strFromU8(members["report.json"]));
    assert.equal(servers.find(({ name }) => name === "codex").layers.call.state, "fail");
    for (const [name, bytes] of Object.entries(members)) assert.ok(!strFromU8(bytes).includes(SECRET), name);
  });

  await t.test("the transcript and the launch details show a secret as its length", async () => {
    await app.select("queues");
    await app.click("Evidence");
    await app.sees(/stderr\s+using [^]*tools\/list/, "main");
    assert.ok(!(await app.driver.getPageSource()).includes(SECRET));
    await app.click("Launch");
    await app.sees(new RegExp(`API_KEY\\s+${SECRET.length} characters`), "main");
    assert.ok(!(await app.driver.getPageSource()).includes(SECRET));
  });

  await t.test("saving the config changes the row, the tray and the entry's history", async () => {
    desktop.write("tools/codex", "#!/bin/sh\necho 'Usage: codex [OPTIONS]'\n", 0o755);
    mcpServers.codex.env = { PATH: `${join(home, "tools")}:${desktop.env.PATH}` };
    desktop.write(".claude.json", { mcpServers });
    await app.lights("codex", "pass", "pass", "pass");
    await app.sees("All 4 servers proven", "h1");
    await until("a green tray icon", async () => (await bus.icon()) === "proven");
    await app.select("codex");
    await app.click("Changes");
    await app.sees("PATH", '[role="tabpanel"]');
  });

  await t.test("an edit that breaks it again is shown as what changed since it last worked, once", async () => {
    delete mcpServers.codex.env;
    desktop.write(".claude.json", { mcpServers });
    await app.lights("codex", "pass", "pass", "fail");
    await app.sees(/^What changed since it last worked(?![^]*since it last worked)[^]*PATH/, '[role="tabpanel"]');
    await app.audit("since-it-worked");
  });
});
