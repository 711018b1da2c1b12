// Controls that only a rare state shows.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { monitoring, scratchDesktop, tool } from "./kit/index.js";

test("a long list of tools is shown a hundred at a time", async (t) => {
  const desktop = await scratchDesktop(t);
  const tools = Array.from({ length: 130 }, (_, index) => tool(`tool_${index}`));
  const app = await monitoring(desktop, { many: desktop.scripted("many", { tools }) });
  await app.lights("many", "pass", "pass", "unproven");
  await app.click("Tools", '[role="tab"]');
  await app.sees("tool_99", "main");
  assert.equal((await app.texts('[role="tabpanel"] li')).length, 100);
  await app.click("Show more (30 left)");
  await app.sees("tool_129", "main");
  assert.ok(!(await app.texts("main button")).some((text) => text.startsWith("Show more")));
});

test("a damaged history is told in the header until it is dismissed", async (t) => {
  const desktop = await scratchDesktop(t);
  mkdirSync(desktop.env.TRILIGHT_HOME, { recursive: true });
  writeFileSync(join(desktop.env.TRILIGHT_HOME, "trilight.sqlite"), "not a database".repeat(100));
  const app = await monitoring(desktop, { notes: desktop.scripted("notes") });
  await app.lights("notes", "pass", "pass", "pass");
  await app.sees("trilight.sqlite", 'header [role="alert"]');
  await app.audit("damaged-history");
  await app.click("Dismiss");
  await app.click("Probe now");
  await app.idle();
  assert.deepEqual(await app.texts('header [role="alert"]'), []);
});

test("the evidence discloses the observer, and a setting turns it off", async (t) => {
  const desktop = await scratchDesktop(t);
  const app = await monitoring(desktop, { notes: desktop.scripted("notes", { answer: { run: "absent-tool" } }) });
  await app.lights("notes", "pass", "pass", "fail");
  await app.click("Evidence", '[role="tab"]');
  await app.sees(/preloaded through NODE_OPTIONS[^]*observed: start absent-tool/, "main");
  await app.audit("observer");
  await app.click("Settings");
  await app.click("Observe what a server does during the call");
  await app.audit("observer-setting");
  await app.closeDialog();
  await app.click("Probe now");
  await app.sees("Turned off in the settings", "main");
});
