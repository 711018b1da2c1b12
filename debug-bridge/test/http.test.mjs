import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { registrationOf } from "../src/server/endpoint.ts";
import { answers, connect, eventually } from "./support/agent.mjs";
import { serve } from "./support/bridge.mjs";

const rpc = (method, params) => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
const START = rpc("tools/call", { name: "start_debug", arguments: { configName: "App" } });

async function post(url, headers = {}, body = START) {
  const standard = {
    "content-type": "application/json",
    accept: "application/json, text/event-stream",
  };
  const sent = request(url, { method: "POST", agent: false, headers: { ...standard, ...headers } });
  const [[response]] = await Promise.all([once(sent, "response"), once(sent.end(body), "finish")]);
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

test("clients of both eras use the bridge at once", async (t) => {
  const { url } = await serve(t);
  const [legacy, modern] = await Promise.all([connect(t, url), connect(t, url, { modern: true })]);
  assert.equal(await legacy.ok("start_debug", { configName: "App" }), "Debug session started.");
  await legacy.client.close();
  assert.equal(await modern.ok("stop_debug"), "Debug session stopped.");
});

for (const protocolVersion of ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]) {
  test(`initialize agrees to ${protocolVersion}`, async (t) => {
    const { url } = await serve(t);
    const clientInfo = { name: "old", version: "1" };
    const { body } = await post(
      url,
      {},
      rpc("initialize", { protocolVersion, capabilities: {}, clientInfo }),
    );
    assert.ok(body.includes(`"protocolVersion":"${protocolVersion}"`), body);
  });
}

test("a foreign Host or Origin starts nothing", async (t) => {
  const { url, port, editor } = await serve(t);
  for (const headers of [
    { host: `evil.example:${port}` },
    { host: "localhost.evil.example" },
    { host: "127.0.0.1.evil.example" },
    { origin: "https://evil.example" },
    { origin: "http://localhost.evil.example" },
    { origin: "null" },
  ]) {
    assert.equal((await post(url, headers)).status, 403, JSON.stringify(headers));
  }
  assert.deepEqual(editor.started, []);
  assert.equal(
    (await post(url, { host: `localhost:${port}`, origin: `http://localhost:${port}` })).status,
    200,
  );
  assert.equal(editor.started.length, 1);
});

test("a page on another local port cannot post without a preflight, and gets no CORS grant", async (t) => {
  const { url, editor } = await serve(t);
  const origin = "http://localhost:3000";
  assert.equal((await post(url, { origin, "content-type": "text/plain" })).status, 415);
  const preflight = await fetch(url, { method: "OPTIONS", headers: { origin } });
  assert.equal(preflight.headers.get("access-control-allow-origin"), null);
  assert.deepEqual(editor.started, []);
});

test("it listens on 127.0.0.1 alone", async (t) => {
  const { listener } = await serve(t);
  assert.equal(listener.server.address().address, "127.0.0.1");
});

test("a token is required once it is set, and the registration carries it", async (t) => {
  const { url, port, editor } = await serve(t, { token: "open-sesame" });
  for (const authorization of ["", "Bearer", "Bearer open", "Bearer open-sesame2", "open-sesame"]) {
    const { status, headers } = await post(url, { authorization });
    assert.equal(status, 401, authorization);
    assert.match(headers["www-authenticate"], /^Bearer/);
  }
  assert.deepEqual(editor.started, []);
  const entry = JSON.parse(registrationOf({ port, token: "open-sesame" })).mcpServers[
    "vscode-debug"
  ];
  const agent = await connect(t, entry.url, { headers: entry.headers });
  assert.deepEqual((await agent.status()).sessions, []);
});

test("a body over the limit is refused, declared or streamed", async (t) => {
  const { url, editor } = await serve(t);
  for (const mebibytes of [1, 20]) {
    const body = START + " ".repeat(mebibytes * 1024 * 1024);
    assert.equal((await post(url, {}, body)).status, 413);
    assert.equal((await post(url, { "transfer-encoding": "chunked" }, body)).status, 413);
  }
  assert.deepEqual(editor.started, []);
  assert.equal((await post(url, {}, START + " ".repeat(1000 * 1000))).status, 200);
});

test("bad requests get an error and leave the bridge serving", async (t) => {
  const { url } = await serve(t);
  for (const body of ["{", "", "null", "[]"])
    assert.equal((await post(url, {}, body)).status, 400, body);
  assert.equal((await post(`${url}x`)).status, 404);
  assert.equal((await fetch(url)).status, 405);
  assert.equal((await post(`${url}/?from=test`)).status, 200);
});

test("a second window says once that the port is taken, then takes over its agents", async (t) => {
  const first = await serve(t);
  const agent = await connect(t, first.url);
  const second = await serve(t, { port: first.port });
  second.adapter("in-second").runs();
  await sleep(1500);
  assert.deepEqual((await agent.status()).sessions, []);
  first.listener.close();
  await eventually("the takeover", () => second.states.includes("listening"));
  assert.deepEqual(second.states, ["port-taken", "listening"]);
  assert.equal((await agent.status()).activeSessionId, "in-second");
});

test("a closed window that was waiting never takes the port", async (t) => {
  const first = await serve(t);
  const second = await serve(t, { port: first.port });
  second.listener.close();
  first.listener.close();
  await sleep(1500);
  assert.equal(await answers(first.url), false);
});
