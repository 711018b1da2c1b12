import assert from "node:assert/strict";
import { test } from "node:test";
import { monitoring, scratchDesktop, tool } from "./kit/index.js";

const REMOTE_RECIPE = `[[recipe]]
name = "shop"
tools = ["count_orders"]
server-names = ["scripted"]

[[recipe.call]]
tool = "count_orders"
cost = "remote"
depth = "upstream"
`;

test("a remote call waits for a click, once or for the schedule", async (t) => {
  const desktop = await scratchDesktop(t);
  desktop.write("../data/recipes.toml", REMOTE_RECIPE);
  const script = { tools: [tool("count_orders")], answer: { text: "12 orders" } };
  const app = await monitoring(desktop, {
    once: desktop.scripted("once", script),
    always: desktop.scripted("always", script),
  });

  for (const [name, button] of [
    ["once", "Allow once"],
    ["always", "Allow on the schedule"],
  ]) {
    await app.lights(name, "pass", "pass", "unproven");
    await app.select(name);
    await app.sees(new RegExp(`^${name}[^]*may count against your quota`), "main");
    assert.deepEqual(desktop.events(name, "tools/call"), []);
    await app.click(button);
    await app.lights(name, "pass", "pass", "pass");
    assert.equal(desktop.events(name, "tools/call").length, 1);
  }

  await app.click("Tools");
  await app.click("Withdraw permission");
  await app.sees(/^(?![^]*Withdraw permission)/, "main");
  await app.click("Probe now");
  await app.lights("always", "pass", "pass", "unproven");
  assert.equal(desktop.events("always", "tools/call").length, 1);
});

test("a debugger bridge offers the deep check, which names the hop that fails", async (t) => {
  const desktop = await scratchDesktop(t);
  const bridge = desktop.scripted("bridge", {
    tools: ["start_debug", "execute_command", "stop_debug"].map((name) => tool(name)),
    answer: { text: "No active debug session.", isError: true },
    answers: { start_debug: { text: "The launch was cancelled", isError: true } },
  });
  const app = await monitoring(desktop, { bridge });
  await app.lights("bridge", "pass", "pass", "pass");
  await app.click("Deep check");
  await app.sees(/cannot start a program under its debugger[^]*The launch was cancelled[^]*Reach the bridge/, "dialog");
  await app.audit("deep-check");
});
