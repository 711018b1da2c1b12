import assert from "node:assert/strict";
import { test } from "node:test";
import { monitoring, Registry, scratchDesktop } from "./kit/index.js";

test("a server that npx fetches", async (t) => {
  const desktop = await scratchDesktop(t);
  const registry = await Registry.start(t, desktop);
  await registry.publish("1.0.0", { deprecated: "Use its successor" });
  // So that npx on a busy machine comes nowhere near the limit.
  desktop.write(".claude/settings.json", { env: { MCP_TIMEOUT: "300000" } });
  const app = await monitoring(desktop, { notes: registry.entry("notes") });
  const downloads = () => registry.requests.filter((path) => path.endsWith(".tgz")).length;
  await app.lights("notes", "pass", "pass", "pass");

  await t.test("has its cold start timed with a download of its own", async () => {
    const before = downloads();
    await app.click("Test cold start");
    await app.sees(/cold start [\d.]+ m?s[^]*A cold start took [\d.]+ m?s/, '[role="tabpanel"]');
    assert.equal(downloads(), before + 1);
  });

  await t.test("is looked up in the registry only on request", async () => {
    assert.doesNotMatch((await app.texts("main")).join(), /deprecated by its publisher/);
    await app.click("Check the package’s age");
    await app.sees("sample-server is deprecated by its publisher", '[role="tabpanel"]');
    await app.audit("package");
    assert.equal(desktop.events("notes", "tools/call").length, 1, "neither button makes a call that is not due");
  });

  await t.test("is installed by a repair, and updated after a diff", async () => {
    await app.click("Review fix");
    await app.click("Apply");
    await app.sees("As read back from the file");
    await app.closeDialog();
    await app.click("Check for an update");
    await app.sees("This is the newest version", "dialog");
    await app.closeDialog();

    await registry.publish("1.1.0");
    await app.click("Check for an update");
    await app.sees("sample-server-1.1.0", "dialog ins");
    assert.match(desktop.read(".claude.json"), /sample-server-1\.0\.0/);
    await app.click("Apply");
    await app.sees("As read back from the file");
    assert.match(desktop.read(".claude.json"), /sample-server-1\.1\.0/);
  });
});
