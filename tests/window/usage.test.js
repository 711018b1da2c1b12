// The client's own calls: the yes, the light that follows them, the chart, and what has gone unused.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { test } from "node:test";
import { App, scratchDesktop, tool, transcribedCall, until } from "./kit/index.js";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

test("real calls prove a server, turn its light, and show what is unused", async (t) => {
  const desktop = await scratchDesktop(t);
  const writer = (name) => desktop.scripted(name, { tools: [tool("ship"), tool("refund")] });
  desktop.write(".claude.json", { mcpServers: { shop: writer("shop"), attic: writer("attic") } });
  const good = '{"orders":[{"id":1}]}';
  const past = [40 * DAY, 9 * DAY, 9 * DAY - MINUTE, 2 * DAY, 12 * MINUTE].map((ago) =>
    transcribedCall("shop", "ship", ago, good),
  );
  const transcript = desktop.write(
    ".claude/projects/-shop/s.jsonl",
    transcribedCall("attic", "ship", 41 * DAY, good) + past.join(""),
  );

  const app = await App.open(desktop);
  await app.sees("never a prompt, an argument or a good answer", "main");
  await app.click("Read transcripts for calls");
  await app.click("Start monitoring");
  await app.lights("shop", "pass", "pass", "pass");
  await app.select("shop");
  await app.sees(/Claude Code called ship 1\d min ago/, "main");

  appendFileSync(transcript, transcribedCall("shop", "ship", 0, "spawn lpr ENOENT"));
  await app.lights("shop", "pass", "pass", "fail");
  await app.sees("Claude Code made 5 calls in 30 days; 1 failed.", "main");
  await app.sees(/6 calls[^]*1 failed/, 'main div[role="img"]');
  await app.click("Latest failures");
  await app.audit("real-calls");
  const { notifications } = desktop.bus;
  await until("a notification", () => notifications.length > 0);
  assert.match(notifications[0].title + notifications[0].body, /shop is failing.*lpr/);

  await app.click("Usage");
  await app.sees(/unused for 30 days takes about \d+ tokens/, "dialog");
  await app.click("1 of 2 tools unused");
  await app.sees("refund", "dialog");
  await app.audit("usage");

  await app.click("Read transcripts for calls");
  await app.closeDialog();
  await app.lights("shop", "pass", "pass", "unproven");
  assert.deepEqual(await app.texts("main details pre"), []);
});
