import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { App, monitoring, PROGRAM, scratchDesktop, until } from "./kit/index.js";

const BROKEN = { stderr: "Error: <b>boom</b>\n", exitCode: 1 };

/** The exit code of a process, once it has ended. */
async function exitCode(child) {
  await until("the program to end", () => child.exitCode !== null || child.signalCode !== null);
  return child.exitCode;
}

test("one notification for a failure, which opens its server, and one for the recovery", async (t) => {
  const desktop = await scratchDesktop(t);
  const { notifications } = desktop.bus;
  const name = "<i>R&D</i>";
  const entry = desktop.scripted("rd", BROKEN);
  const app = await monitoring(desktop, { [name]: entry, other: desktop.scripted("other") });

  await app.lights(name, "fail", "skipped", "skipped");
  // A failure is told once a retry has confirmed it, which the schedule would do only after a minute.
  await app.click("Probe now");
  await until("a notification", () => notifications.length > 0);
  assert.match(notifications[0].title + notifications[0].body, /R&(amp;)?D/);
  assert.doesNotMatch(notifications[0].body, /[<`]/);
  await desktop.bus.item(/^<i>R&D<\/i>: not starting since/);

  await app.select("other");
  await app.sees(/^other$/, "main h2");
  desktop.bus.click(notifications[0]);
  await app.sees(name, "main h2");

  desktop.write(".claude.json", { mcpServers: { [name]: desktop.scripted("mended") } });
  await app.lights(name, "pass", "pass", "pass");
  // Notices are at least one probe interval apart.
  await app.click("Settings");
  await app.retype("Launch and list tools every", "1");
  await app.closeDialog();
  await until("the recovery's notification", () => notifications.length > 1);
  assert.equal(notifications.length, 2);

  await desktop.bus.choose(/^Pause monitoring/);
  await app.sees("Monitoring is paused");
  await until("the idle icon", async () => (await desktop.bus.icon()) === "idle");
  await app.click("Resume");
  await desktop.bus.choose(/^Snooze/);
  await desktop.bus.item(/^End the snooze/);
});

test("a config file that is cut short turns the header and the icon red, and is told", async (t) => {
  const desktop = await scratchDesktop(t);
  desktop.write(".cursor/mcp.json", { mcpServers: { second: desktop.scripted("second") } });
  const app = await monitoring(desktop, { first: desktop.scripted("first") });
  await app.sees("All 2 servers proven", "h1");

  desktop.write(".cursor/mcp.json", '{ "mcpS');
  await app.sees("Error in ~/.cursor/mcp.json", "h1");
  await app.sees("1 broken · 1 proven", "header");
  await desktop.bus.item(/^Error in ~\/.cursor\/mcp.json/);
  await until("the red icon", async () => (await desktop.bus.icon()) === "broken");
  await app.audit("broken-file");
  await until("a notification", () => desktop.bus.notifications.length > 0);
  assert.equal(desktop.bus.notifications[0].title, "~/.cursor/mcp.json has an error");
});

test("an edit during Probe now gives the new entry's result", async (t) => {
  const desktop = await scratchDesktop(t);
  const app = await monitoring(desktop, { slow: desktop.scripted("slow") });
  await app.lights("slow", "pass", "pass", "pass");
  desktop.scripted("slow", { mute: true });
  await app.click("Probe now");
  await until("the launch that hangs", () => desktop.events("slow", "start").length > 0);

  desktop.write(".claude.json", { mcpServers: { slow: desktop.scripted("edited", BROKEN) } });
  await app.idle();
  await app.lights("slow", "fail", "skipped", "skipped");
});

test("a problem in the tray's menu opens its cause", async (t) => {
  const desktop = await scratchDesktop(t);
  const second = desktop.scripted("second", BROKEN);
  desktop.write(".cursor/mcp.json", { mcpServers: { second } });
  const app = await monitoring(desktop, { first: desktop.scripted("first", BROKEN), second });
  await app.select("first");
  await desktop.bus.choose(/^second: not starting.*\(Cursor\)$/);
  await app.sees(/^second\s+Cursor/, "main");
});

test("closing the window releases the web view and leaves the tray", async (t) => {
  const desktop = await scratchDesktop(t);
  const program = desktop.spawn(PROGRAM);
  const hasWebView = async () =>
    /WebKitWebProces/.test(await desktop.run("ps", "-o", "comm=", "--sid", `${program.pid}`));
  const size = async () =>
    (await desktop.run("xdotool", "getwindowgeometry", await desktop.window("Trilight"))).match(/\d+x\d+/)[0];
  await until("the web view", hasWebView);
  await desktop.run("xdotool", "windowsize", "--sync", await desktop.window("Trilight"), "900", "640");
  await until("the new size", async () => (await size()) === "900x640");

  await desktop.close("Trilight");
  await until("the web view to go", async () => !(await hasWebView()));
  await desktop.bus.choose(/^Open/);
  await until("the size that it had", async () => (await size()) === "900x640");

  await desktop.close("Trilight");
  assert.equal(await exitCode(desktop.spawn(PROGRAM)), 0, "a second copy hands over to the first");
  await desktop.window("Trilight");

  await desktop.bus.choose(/^Quit/);
  assert.equal(await exitCode(program), 0);
});

test("--hidden starts in the tray", async (t) => {
  const desktop = await scratchDesktop(t);
  desktop.spawn(PROGRAM, ["--hidden"]);
  await desktop.bus.item(/^Open/);
  assert.equal(await desktop.findWindow("Trilight"), undefined);
});

test("with no tray, even --hidden shows the window, and closing it quits", async (t) => {
  const desktop = await scratchDesktop(t, { tray: false });
  const program = desktop.spawn(PROGRAM, ["--hidden"]);
  await desktop.close("Trilight");
  assert.equal(await exitCode(program), 0);
});

test("with no display, it says what to use instead", async (t) => {
  const desktop = await scratchDesktop(t);
  const program = desktop.spawn(PROGRAM, [], { env: { DISPLAY: "" }, stdio: ["ignore", "ignore", "pipe"] });
  assert.match((await program.stderr.toArray()).join(""), /no display.*trilight check/);
  assert.equal(await exitCode(program), 2);
});

test("the demo probes its samples and leaves the user's own files alone", async (t) => {
  const desktop = await scratchDesktop(t);
  desktop.write(".claude.json", { mcpServers: { mine: desktop.scripted("mine") } });
  const app = await App.open(desktop, ["--demo"]);
  await app.lights("notes", "pass", "pass", "pass");
  await app.lights("pdf-tools", "pass", "pass", "fail");
  await app.lights("orders", "fail", "skipped", "skipped");
  await app.lights("deploy", "pass", "pass", "unproven");
  assert.doesNotMatch((await app.texts("nav")).join(), /mine/);
  assert.deepEqual(desktop.events("mine", "start"), []);
  assert.ok(!existsSync(join(desktop.root, "data")));

  // WebKit's network process outlives the program and may make its own folder again, so that one is not looked at.
  const scratch = readdirSync(desktop.root).find((name) => name.startsWith("trilight-demo-"));
  const left = () => ["home", "data/trilight.sqlite"].filter((name) => existsSync(join(desktop.root, scratch, name)));
  assert.equal(left().length, 2);
  // The menu is replaced as results come in, so a click may meet the old one.
  await app.idle();
  await until("Quit to be taken", async () => {
    if (!(await desktop.findWindow("Trilight"))) return true;
    await desktop.bus.choose(/^Quit/);
    await desktop.run("sleep", "3");
  });
  await until("the demo's files to go", () => left().length === 0);
});
