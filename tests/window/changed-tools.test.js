import assert from "node:assert/strict";
import { test } from "node:test";
import { monitoring, scratchDesktop, tool, until } from "./kit/index.js";

const CARD = 'section[aria-label="Changed tools"]';

test("changed tools are a diff and a mark on the chart until they are accepted", async (t) => {
  const desktop = await scratchDesktop(t);
  const status = tool("get_status", { annotations: { readOnlyHint: true, openWorldHint: false } });
  const search = tool("search", { description: "Finds orders" });
  const refund = tool("refund", { description: "Pays an order back" });
  const app = await monitoring(desktop, { shop: desktop.scripted("shop", { tools: [status, search, refund] }) });
  await app.lights("shop", "pass", "pass", "pass");

  const inputSchema = { type: "object", properties: { store: { type: "string" } }, required: ["store"] };
  desktop.scripted("shop", { tools: [status, { ...search, description: "Finds <b>all</b> orders", inputSchema }] });
  await app.click("Probe now");
  await app.sees("Pays an order back", `${CARD} del`);
  await app.sees("Finds <b>all</b> orders", `${CARD} ins`);
  await app.sees("now demands", CARD);
  const isMarked = () => app.evaluate(() => document.querySelector("main").textContent.includes("tools changed"));
  await until("the mark on the chart", isMarked);
  await until("the tray's icon", async () => (await desktop.bus.icon()) === "at-risk");
  await app.audit("changed-tools");

  await app.click("Accept these tools");
  await until("the tray's icon", async () => (await desktop.bus.icon()) === "proven");
  await app.idle();
  assert.deepEqual(await app.texts(CARD), []);
  await until("the mark to go", async () => !(await isMarked()));
});
