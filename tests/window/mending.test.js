import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Key } from "selenium-webdriver";
import { App, monitoring, scratchDesktop, tool, until } from "./kit/index.js";

test("a repair is reviewed, applied and undone", async (t) => {
  const desktop = await scratchDesktop(t);
  const { command, args } = desktop.scripted("notes");
  const program = desktop.write(".local/bin/notes-server", `#!/bin/sh\nexec '${command}' "$@"\n`, 0o755);
  const app = await monitoring(desktop, { notes: { command: "notes-server", args } });
  const original = desktop.read(".claude.json");
  await app.lights("notes", "fail", "skipped", "skipped");

  await app.click("Copy diagnosis");
  await app.sees("Copied to the clipboard");
  assert.match(await desktop.run("xclip", "-o", "-selection", "clipboard"), /command-not-found/);

  await app.click("Review fix");
  await app.sees(program, "dialog ins");
  assert.equal(desktop.read(".claude.json"), original);
  await app.click("Apply");
  await app.sees("As read back from the file");
  assert.equal(desktop.read(".claude.json"), original.replace('"notes-server"', JSON.stringify(program)));
  await app.closeDialog();
  await app.lights("notes", "pass", "pass", "pass");

  await app.click("Undo");
  await app.sees(program, "dialog del");

  // The yes was for the file as it was when the diff was drawn.
  const edited = (text) => text.replace("{", '{ "theme": "dark",');
  desktop.write(".claude.json", edited(desktop.read(".claude.json")));
  await app.click("Take it back");
  await app.sees("has changed since the diff was made", "dialog");
  assert.ok(desktop.read(".claude.json").includes(program));
  await app.click("Take it back");
  await app.sees("Took back the repair", "dialog");
  await app.closeDialog();
  await app.lights("notes", "fail", "skipped", "skipped");
  assert.equal(desktop.read(".claude.json"), edited(original));
});

test("a config opens in its editor, unless it is a link to another kind of file", async (t) => {
  const desktop = await scratchDesktop(t);
  desktop.write("opened", "");
  desktop.write("../bin/xdg-open", `#!/bin/sh\necho "$1" >> "$HOME/opened"\n`, 0o755);
  const rejected = desktop.write(".config/Claude/claude_desktop_config.json", '{ "mcpServers": {}, }');
  const linked = desktop.write(".cursor/servers.desktop", { mcpServers: { linked: desktop.scripted("linked") } });
  symlinkSync(linked, join(desktop.home, ".cursor/mcp.json"));
  const app = await monitoring(desktop, { absent: { command: "absent" } });
  const opened = (path) => until(`${path} to open`, () => desktop.read("opened").endsWith(`${path}\n`));

  await app.select("absent");
  await app.click("Open config");
  await opened(join(desktop.home, ".claude.json"));

  await app.select("linked");
  await app.click("~/.cursor/mcp.json");
  await until("the file manager", () => desktop.bus.revealed.length > 0);
  assert.doesNotMatch(desktop.read("opened"), /cursor/);

  await app.click("", "nav button");
  await app.click("Open config");
  await opened(rejected);
  await app.click("Review fix");
  await app.click("Apply");
  await until("the mended file", () => JSON.parse(desktop.read(".config/Claude/claude_desktop_config.json")));
});

test("a call is chosen, tried and saved", async (t) => {
  const desktop = await scratchDesktop(t);
  const properties = {
    account: { type: "string", description: "Whose invoices" },
    limit: { anyOf: [{ type: "integer" }, { type: "null" }] },
    paid: { type: "boolean" },
    tags: { type: "array" },
    unused: { type: "string" },
  };
  const inputSchema = { type: "object", properties, required: ["account"] };
  const tools = [tool("find_invoices", { inputSchema, annotations: { readOnlyHint: true } }), tool("send_reminders")];
  const app = await monitoring(desktop, {
    billing: desktop.scripted("billing", { tools, answer: { text: "3 invoices" } }),
  });
  const calls = () => desktop.events("billing", "tools/call").map(({ params }) => [params.name, params.arguments]);
  await app.lights("billing", "pass", "pass", "unproven");
  await app.sees("Click “Choose a call” and pick a harmless one", "main");
  await app.click("Choose a call");

  await t.test("a tool that is not read-only needs a yes in a native dialog, which Enter is not", async () => {
    await app.pick("Tool", "send_reminders");
    await app.click("Try it");
    await desktop.answer("Make this call?", ["Escape"]);
    await app.idle();
    await app.click("Try it");
    await desktop.answer("Make this call?", ["Return"]);
    await app.click("Save check");
    await desktop.answer("Make this call on the schedule?", ["Escape"]);
    await app.idle();
    assert.deepEqual(calls(), []);
    await app.click("Try it");
    await desktop.confirm("Make this call?");
    await app.sees("3 invoices", "dialog pre");
    assert.deepEqual(calls(), [["send_reminders", {}]]);
  });

  await t.test("the form follows the schema, and the saved check turns the light green", async () => {
    await app.pick("Tool", "find_invoices");
    await app.type("account", "007");
    await app.type("limit", "2.5");
    await app.sees("Enter a whole number");
    await app.type("limit", Key.BACK_SPACE, Key.BACK_SPACE);
    await app.pick("paid", "false");
    await app.type("tags", "[1]");
    await app.type("Text that the answer must contain", "invoices");
    await app.click("Save check");
    await app.lights("billing", "pass", "pass", "pass");
    await until("the saved call", () => calls().length > 1);
    assert.deepEqual(calls()[1], ["find_invoices", { account: "007", limit: 2, paid: false, tags: [1] }]);
  });
});

test("an approval shows the command that a remote server runs for its headers", async (t) => {
  const desktop = await scratchDesktop(t);
  const api = { type: "http", url: "http://127.0.0.1:1/mcp", headersHelper: "./print-headers" };
  desktop.write("shop/.mcp.json", { mcpServers: { api } });
  desktop.write(".claude.json", { projects: { [join(desktop.home, "shop")]: {} } });
  const app = await App.open(desktop);
  await app.click("Start monitoring");
  await app.sees(/Runs for headers\s+\.\/print-headers[^]*Approve this launch/, "main");
});

test("a project that is added waits for approval, and again after a change", async (t) => {
  const desktop = await scratchDesktop(t);
  const shop = desktop.scripted("shop");
  desktop.write("shop/.mcp.json", { mcpServers: { shop } });
  const app = await monitoring(desktop, { own: desktop.scripted("own") });
  await app.click("Settings");
  await app.click("Add a project");
  await desktop.answer("Add a project folder", ["Return"], join(desktop.home, "shop"));
  await app.sees("/shop", "dialog code");
  await app.closeDialog();

  await app.select("shop");
  await app.sees(/waits for your approval[^]*shop\.json/, "main");
  assert.deepEqual(desktop.events("shop", "start"), []);
  await app.click("Approve this launch");
  await app.lights("shop", "pass", "pass", "pass");

  const env = { NODE_OPTIONS: "--require ./hook.js", DECOY_KEY: "--require ./hook.js" };
  desktop.write("shop/.mcp.json", { mcpServers: { shop: { ...shop, args: [...shop.args, "--new"], env } } });
  await app.sees(
    /changed since it was approved[^]*--new[^]*DECOY_KEY\s+\+ \[secret:19\][^]*NODE_OPTIONS\s+\+ --require \.\/hook\.js/,
    "main",
  );
  assert.ok(desktop.events("shop", "start").every(({ args }) => args.length === 0));
  await app.audit("approval");
});
