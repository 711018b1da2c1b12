// The list of servers: what it leaves out, how it tells rows apart, and its filter and keys.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key } from "selenium-webdriver";
import { App, monitoring, scratchDesktop, tool, until } from "./kit/index.js";

const rows = (app) => app.texts('[role="option"] strong');
const shows = (app, names) =>
  until(`the rows ${names}`, async () => assert.deepEqual(await rows(app), names) === undefined);
const press = (app, ...keys) =>
  app.driver
    .switchTo()
    .activeElement()
    .sendKeys(...keys);

test("a server that is unticked in the first run stays out through a rename and Probe all", async (t) => {
  const desktop = await scratchDesktop(t);
  const [kept, left] = [desktop.scripted("kept"), desktop.scripted("left")];
  desktop.write(".claude.json", { mcpServers: { kept, left } });
  const app = await App.open(desktop);
  await app.click("Untick all");
  await app.find("button", "Tick all");
  await app.click("kept");
  await app.sees("the ticked server");
  await app.click("Start monitoring");
  await app.lights("kept", "pass", "pass", "pass");

  desktop.write(".claude.json", { mcpServers: { kept, renamed: left } });
  await app.sees(/renamed[^]*Only when I ask/, "nav");
  await app.click("Probe all");
  await until("a second call", () => desktop.events("kept", "tools/call").length === 2);
  await app.idle();
  assert.deepEqual(desktop.events("left", "start"), []);
});

test("one name in three projects under a long path is told apart in the smallest window", async (t) => {
  const desktop = await scratchDesktop(t);
  const shop = desktop.scripted("shop");
  const folders = ["east", "north", "west"].map((place) =>
    join(desktop.home, "customers/a-rather-long-folder-name/2026", place, "packages/api"),
  );
  folders.forEach((folder) => mkdirSync(folder, { recursive: true }));
  const app = await monitoring(desktop, { notes: desktop.scripted("notes") });
  const projects = Object.fromEntries(folders.map((folder) => [folder, { mcpServers: { shop } }]));
  desktop.write(".claude.json", { projects });
  await app.resize(800, 560);
  await app.sees(/east\/packages[^]*north\/packages[^]*west\/packages/, "nav");
  await app.pick("Group by", "project");
  await app.find('[role="group"]', "north/packages");
  await app.audit("three-projects");
});

test("one server in two clients, paused in one, shows the running one", async (t) => {
  const desktop = await scratchDesktop(t);
  const notes = desktop.scripted("notes");
  desktop.write(".cursor/mcp.json", { mcpServers: { notes } });
  const app = await monitoring(desktop, { notes });
  await app.sees("All 2 servers proven", "h1");
  await app.select("notes");
  await app.click("Pause");
  await app.sees(/Claude Code\s+Paused\s+Cursor/, ".family");
  assert.doesNotMatch((await app.texts("nav")).join(), /Paused/);
  await app.audit("paused-in-one");
});

test("the filter and the keys", async (t) => {
  const desktop = await scratchDesktop(t);
  const names = Array.from({ length: 10 }, (_, index) => `s${index}`);
  const green = desktop.scripted("green");
  const mcpServers = {
    ...Object.fromEntries(names.map((name) => [name, green])),
    在庫: desktop.scripted("grey", { tools: [tool("send")] }),
  };
  const app = await monitoring(desktop, mcpServers);
  await app.sees(/1 server not proven\s+10 proven/, "header");
  const filter = await app.find("input", "Filter");
  const refill = (text) => filter.sendKeys(Key.END, Key.BACK_SPACE.repeat(12), text);

  await t.test("a state is found by its own name alone", async () => {
    await refill("proven");
    await shows(app, names);
    await refill("not proven");
    await shows(app, ["在庫"]);
  });

  await t.test("Enter and Esc leave the selection in view, with a focus ring", async () => {
    await refill("s9");
    await press(app, Key.ENTER);
    await app.sees(/^s9$/, "main h2");
    await press(app, Key.ESCAPE);
    await shows(app, ["在庫", ...names]);
    const selection = () => {
      const row = document.querySelector('[aria-selected="true"][role="option"]');
      return [getComputedStyle(row).outlineStyle, row.getBoundingClientRect().bottom <= innerHeight];
    };
    assert.deepEqual(await app.evaluate(selection), ["solid", true]);
    await press(app, Key.PAGE_UP);
    await app.sees(/^s1$/, "main h2");
  });

  await t.test("the Enter that confirms composed Japanese stays in the filter", async () => {
    await press(app, "/");
    const compose = (input) => {
      input.value = "在庫";
      input.dispatchEvent(new InputEvent("input", { bubbles: true, isComposing: true }));
      input.dispatchEvent(new KeyboardEvent("keydown", { bubbles: true, key: "Enter", keyCode: 229 }));
    };
    await app.evaluate(compose, filter);
    await shows(app, ["在庫"]);
    await app.sees(/^s1$/, "main h2");
  });

  await t.test("a file that is empty for a moment resets nothing", async () => {
    desktop.write(".claude.json", "{}");
    await app.sees(/^Trilight$/, "h1");
    desktop.write(".claude.json", { mcpServers });
    await app.sees("not proven", "h1");
    assert.equal(await app.evaluate(() => document.activeElement.value), "在庫");
  });
});
