// An agent on the official SDK's client, and the small tools that every test needs.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import * as current from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

/**
 * `modern` speaks the 2026-07-28 revision on SDK 2; otherwise it is SDK 1, with `initialize`.
 * `timeoutSeconds` replaces the tools' own limits, for a real host on a busy machine.
 */
export async function connect(t, url, { modern = false, headers, timeoutSeconds } = {}) {
  const info = { name: "test-agent", version: "1" };
  const client = modern
    ? new current.Client(info, { versionNegotiation: { mode: { pin: "2026-07-28" } } })
    : new Client(info);
  const Transport = modern ? current.StreamableHTTPClientTransport : StreamableHTTPClientTransport;
  await client.connect(new Transport(new URL(url), { requestInit: { headers } }));
  t.after(() => client.close());

  const call = async (name, args, isError) => {
    const [request, patient] = [{ name, arguments: args }, { timeout: 600_000 }];
    if (timeoutSeconds && name !== "debug_status") request.arguments = { timeoutSeconds, ...args };
    const result = await (modern
      ? client.callTool(request, patient)
      : client.callTool(request, undefined, patient));
    const [{ text }] = result.content;
    assert.equal(result.isError ?? false, isError, `${name} answered: ${text}`);
    return text;
  };
  return {
    client,
    ok: (name, args) => call(name, args, false),
    error: (name, args) => call(name, args, true),
    status: async (args) => JSON.parse(await call("debug_status", args, false)),
    dap: async (command, args, more) =>
      JSON.parse(await call("execute_command", { command, args, ...more }, false)),
  };
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function eventually(what, probe, seconds = 60) {
  const end = Date.now() + seconds * 1000;
  while (!(await probe())) {
    assert.ok(Date.now() < end, `Gave up waiting for ${what}.`);
    await sleep(50);
  }
}

export function answers(url) {
  return fetch(url).then(
    () => true,
    () => false,
  );
}
