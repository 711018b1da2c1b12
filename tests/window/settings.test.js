import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { App, monitoring, scratchDesktop, until } from "./kit/index.js";

test("with no servers it says where it looked, and a file can be added", async (t) => {
  const desktop = await scratchDesktop(t);
  const file = desktop.write("elsewhere/servers.json", { mcpServers: { extra: desktop.scripted("extra") } });
  const app = await App.open(desktop);
  await app.sees(/No MCP servers found[^]*~\/\.claude\.json/);
  await app.audit("no-servers");
  await app.click("Add a file");
  await desktop.answer("Add a config file", ["Return"], file);
  await app.sees("Found 1 server.");
  await app.click("Settings");
  await app.click("Remove");
  await app.sees("No MCP servers found");
});

test("settings take effect and outlast a restart", async (t) => {
  const desktop = await scratchDesktop(t);
  desktop.write(".cursor/mcp.json", { mcpServers: { notes: desktop.scripted("notes") } });
  let app = await monitoring(desktop, {});
  await app.lights("notes", "pass", "pass", "pass");

  await app.click("Settings");
  await app.retype("Launch and list tools every", "0");
  await app.sees("Not saved. Enter a whole number from 1 to", "dialog");
  await app.retype("Launch and list tools every", "45");
  await app.retype("Cursor", "7");
  await app.sees("Cursor gives up at 7 s (your setting)", "main");

  const autostart = () => readdirSync(join(desktop.home, ".config/autostart"));
  await app.click("Start in the tray at login");
  const entry = await until("the autostart entry", () => autostart()[0]);
  assert.match(desktop.read(`.config/autostart/${entry}`), /Exec=.*trilight-desktop.* --hidden/);
  await app.click("Start in the tray at login");
  await until("the autostart entry to go", () => autostart().length === 0);

  await app.pick("Language", "ja");
  await app.sees("1 件すべて正常", "h1");
  await desktop.bus.choose(/^終了$/);
  await until("the window to go", async () => !(await desktop.findWindow("Trilight")));

  app = await App.open(desktop);
  await app.lights("notes", "pass", "pass", "pass");
  await app.click("設定");
  assert.equal(await (await app.find("input", "起動とツール一覧の検査間隔")).getAttribute("value"), "45");
});

test("a server's own schedule", async (t) => {
  const desktop = await scratchDesktop(t);
  const app = await monitoring(desktop, { notes: desktop.scripted("notes"), slow: desktop.scripted("slow") });
  await app.lights("notes", "pass", "pass", "pass");
  await app.lights("slow", "pass", "pass", "pass");

  await t.test("a probe that hangs does not hold up another server's button", async () => {
    desktop.scripted("slow", { mute: true });
    await app.select("slow");
    await app.click("Probe now");
    await app.lights("slow", "running", "pass", "pass");
    await app.select("notes");
    await app.click("Probe now");
    await until("a second call", () => desktop.events("notes", "tools/call").length === 2);
  });

  await t.test("Resume goes back to the mode before the pause", async () => {
    await app.click("Schedule");
    await app.click("Pause");
    await app.sees("has no say in the tray icon", "main");
    await app.click("Resume");
    await app.sees("It is probed on the schedule", "main");
    await app.pick("When to probe", "when-idle");
    await app.sees("but not while a client has it running", "main");
    await app.click("Pause");
    await app.sees("has no say in the tray icon", "main");
    await app.click("Resume");
    await app.sees("but not while a client has it running", "main");
  });
});
