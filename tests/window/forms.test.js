// What the user types into a dialog is kept, or refused in words.
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Key } from "selenium-webdriver";
import { monitoring, PROGRAM, scratchDesktop, tool, until } from "./kit/index.js";

const READ_ONLY = { readOnlyHint: true, openWorldHint: false };
const cli = (desktop, ...args) => desktop.run(join(dirname(PROGRAM), "trilight"), ...args);

test("settings", async (t) => {
  const desktop = await scratchDesktop(t);
  desktop.write(".cursor/mcp.json", { mcpServers: { notes: desktop.scripted("notes") } });
  await cli(desktop, "settings", "--call-interval", "5");
  const app = await monitoring(desktop, {});

  await t.test("a few seconds are shown as seconds", async () => {
    await app.click("Settings");
    const field = await app.find("input", "Make the call at most every");
    assert.equal(await field.getAttribute("value"), "5");
    await app.sees(/Make the call at most every\s+seconds/, "dialog");
  });

  await t.test("a limit with a unit is refused in words, even as the dialog closes", async () => {
    await app.type("Cursor", "30s", Key.ESCAPE);
    await app.sees("“Cursor” was not saved");
    await app.click("Dismiss");
  });

  await t.test("an added file says how it reads, and a double click removes only one", async () => {
    await app.click("Settings");
    for (const [name, content] of [
      ["empty.json", "{}"],
      ["cut.json", "{,"],
    ]) {
      await app.click("Add a file");
      await desktop.answer("Add a config file", ["Return"], desktop.write(name, content));
      await app.sees(name, "dialog");
    }
    await app.sees(/empty\.json[^]*It has no servers[^]*cut\.json[^]*line 1/, "dialog");
    await app.audit("added-files");

    const click = (button, detail) => button.dispatchEvent(new MouseEvent("click", { bubbles: true, detail }));
    await app.evaluate(click, await app.find("button", "Remove"), 1);
    await until("the first to go", async () => !(await app.texts("dialog")).join().includes("empty.json"));
    await app.idle();
    await app.evaluate(click, await app.find("button", "Remove"), 2);
    await app.idle();
    assert.match(await cli(desktop, "settings"), /cut\.json/);
    await app.closeDialog();
  });

  await t.test("Esc closes the bundle's preview after a click in it", async () => {
    await app.click("Export bundle");
    await app.report();
    await app.click("report.html", '[role="region"]');
    await app.driver.switchTo().activeElement().sendKeys(Key.ESCAPE);
    await until("the dialog to close", async () => (await app.texts("dialog")).length === 0);
  });
});

test("the call dialog", async (t) => {
  const desktop = await scratchDesktop(t);
  const inputSchema = { type: "object", properties: { count: { type: "integer" } }, required: ["count"] };
  const tools = [tool("list_orders", { inputSchema, annotations: READ_ONLY })];
  const mcpServers = { shop: desktop.scripted("shop", { tools }) };
  desktop.write(".claude.json", { mcpServers });
  await cli(desktop, "check", "shop", "--call", "list_orders", "--args", '{"count":1,"unlisted":"kept"}', "--save");
  const app = await monitoring(desktop, mcpServers);
  await app.click("Tools", '[role="tab"]');
  await app.click("Choose a call");

  await t.test("a result goes when an argument changes", async () => {
    await app.click("Try");
    await app.sees("All 4 queues are idle", "dialog");
    await app.type("count", Key.BACK_SPACE);
    assert.doesNotMatch((await app.texts("dialog")).join(), /All 4 queues/);
  });

  await t.test("a missing argument is refused in words", async () => {
    await app.click("Save");
    await app.sees(/This is required[^]*Nothing was called or saved/, "dialog");
    await app.audit("missing-argument");
  });

  await t.test("an argument that the schema does not list is kept", async () => {
    await app.type("count", "2");
    await app.click("Save");
    const last = () => desktop.events("shop", "tools/call").at(-1).params.arguments;
    await until("the saved call", () => last().count === 2);
    assert.deepEqual(last(), { count: 2, unlisted: "kept" });
  });
});
