import assert from "node:assert/strict";
import { test } from "node:test";
import { monitoring, scratchDesktop, tool } from "./kit/index.js";

const SHOP = {
  tools: [
    tool("empty_cart"),
    tool("get_status", { description: "Shows whether the shop is open." }),
    tool("list_orders", { description: "Lists the orders of the last week." }),
    tool("whoami", { description: "Shows the signed-in user." }),
  ],
  answer: { text: '{"name":"mika","orders":3}' },
};

const called = (desktop, name) => desktop.events(name, "tools/call").map(({ params }) => params.name);

test("two clicks take every grey server to proven", async (t) => {
  const desktop = await scratchDesktop(t);
  const servers = { shop: desktop.scripted("shop", SHOP), depot: desktop.scripted("depot", SHOP) };
  const app = await monitoring(desktop, servers);
  await app.lights("shop", "pass", "pass", "unproven");
  await app.sees("2 servers can be proven with one read-only call each");
  await app.audit("proof-offer");
  assert.deepEqual(called(desktop, "shop"), []);

  await app.click("Review the calls…");
  await app.audit("proof-calls");
  await app.click("Make 2 calls");

  await app.lights("shop", "pass", "pass", "pass");
  await app.lights("depot", "pass", "pass", "pass");
  await app.sees(/^(?![^]*can be proven)/);
  await app.idle();
  assert.deepEqual([called(desktop, "shop"), called(desktop, "depot")], [["whoami"], ["whoami"]]);
});

test("a call can be changed or unticked, and an unticked one stays a click away", async (t) => {
  const desktop = await scratchDesktop(t);
  const servers = { shop: desktop.scripted("shop", SHOP), depot: desktop.scripted("depot", SHOP) };
  const app = await monitoring(desktop, servers);
  await app.sees("2 servers can be proven");
  await app.click("Review the calls…");
  await app.pick("The call for shop", "1");
  await app.click("depot", "dialog input");
  await app.click("Make 1 call");
  await app.lights("shop", "pass", "pass", "pass");
  await app.sees(/^(?![^]*can be proven)/);
  assert.deepEqual([called(desktop, "shop"), called(desktop, "depot")], [["list_orders"], []]);

  await app.select("depot");
  await app.click("get_status remote");
  await app.lights("depot", "pass", "pass", "pass");
  assert.deepEqual(called(desktop, "depot"), ["get_status"]);
});
