import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { FOLDER, never, serveAndConnect } from "./support/bridge.mjs";

const STARTED = "Debug session started.";
const STOPPED = "Debug session stopped.";

test("a folder's configuration starts by name, a shared or inline one by value", async (t) => {
  const { agent, editor } = await serveAndConnect(t);
  for (const args of [
    { configName: "App" },
    { configName: "Tool" },
    { config: { type: "Node" }, folder: "app" },
  ]) {
    assert.equal(await agent.ok("start_debug", args), STARTED);
  }
  assert.deepEqual(editor.started, [
    [FOLDER, "App"],
    [FOLDER, { name: "Tool", type: "node", request: "attach" }],
    [FOLDER, { name: "Debug Bridge", type: "Node", request: "launch" }],
  ]);
});

test("a launch that cannot work is refused with its cause", async (t) => {
  const { agent, editor } = await serveAndConnect(t);
  const known = 'Known configurations: "App", "Tool", "Both", "Go".';
  const noGo = 'No debugger of type "go" is installed. Installed types: "node".';
  for (const [args, expected] of [
    [{ configName: "Nope" }, `No launch configuration is named "Nope". ${known}`],
    [{}, `Give configName or an inline config. ${known}`],
    [{ configName: "App", config: {} }, "Give either configName or config, not both."],
    [{ config: { type: "go" } }, noGo],
    [{ configName: "Go" }, noGo],
    [{ configName: "Both" }, noGo],
    [{ config: {} }, 'The configuration has no "type". Installed types: "node".'],
    [
      { config: { type: "node", request: "run" } },
      `The configuration's "request" must be "launch" or "attach".`,
    ],
    [{ configName: "App", folder: "x" }, 'No workspace folder is named "x". Open folders: "app".'],
  ]) {
    assert.equal(await agent.error("start_debug", args), expected);
  }
  editor.folders = () => [];
  const config = { type: "node", program: "${workspaceFolder}/a.js" };
  assert.match(await agent.error("start_debug", { config }), /^No folder is open/);
  assert.deepEqual(editor.started, []);
});

test("stopOnEntry answers only once the child session has stopped", async (t) => {
  const { agent, editor, adapter } = await serveAndConnect(t);
  editor.start = async (_, config) => {
    adapter("root", { config }).respond("launch");
    setTimeout(() => {
      const child = adapter("child", { parentId: "root" }).runs();
      setTimeout(() => child.stops("entry"), 150);
    }, 150);
    return true;
  };
  assert.equal(
    await agent.ok("start_debug", { config: { type: "node", stopOnEntry: true } }),
    STARTED,
  );
  assert.equal((await agent.status()).sessions[1].stop.reason, "entry");
});

test("breakpoints given at the start last as long as the launch", async (t) => {
  const { agent, editor } = await serveAndConnect(t);
  const args = { configName: "App", breakpoints: [{ path: "a.js", line: 2 }] };
  await agent.ok("start_debug", args);
  assert.deepEqual(editor.breakpoints, [{ path: join(FOLDER.path, "a.js"), line: 2 }]);
  await agent.ok("stop_debug");
  assert.deepEqual(editor.breakpoints, []);
  editor.start = async () => false;
  await agent.error("start_debug", args);
  assert.deepEqual(editor.breakpoints, []);
});

test("a program that ends at once has started, unless it was to stop on entry", async (t) => {
  const { agent, editor, adapter } = await serveAndConnect(t);
  editor.start = async (_, config) => {
    adapter(config.name, { config }).runs().emit("output", { output: config.name }).session.end();
    return true;
  };
  assert.equal(await agent.ok("start_debug", { config: { type: "node", name: "quick" } }), STARTED);
  assert.equal(
    await agent.error("start_debug", {
      config: { type: "node", name: "crash", stopOnEntry: true },
    }),
    "The program ended before it stopped on entry.\nOutput:\ncrash",
  );
});

test("a refused launch is reported while the editor still shows its dialog", async (t) => {
  const { agent, editor, adapter } = await serveAndConnect(t);
  editor.start = (_, config) => {
    adapter("other", { config: { name: "the user's" } }).respond("launch", { success: false });
    const body = { error: { format: "Cannot find {what}", variables: { what: "node" } } };
    setTimeout(() => adapter("ours", { config }).respond("launch", { success: false, body }), 50);
    return never();
  };
  assert.equal(
    await agent.error("start_debug", { config: { type: "node" } }),
    "The debug session did not start: Cannot find node",
  );
  assert.deepEqual((await agent.status()).sessions, []);
});

test("the editor's refusal, failure and silence are all errors", async (t) => {
  const { agent, editor } = await serveAndConnect(t);
  for (const [start, expected] of [
    [async () => false, /did not start: VS Code refused/],
    [() => Promise.reject(new Error("no such task")), /did not start: no such task$/],
    [never, /did not start within 0.2 s/],
  ]) {
    editor.start = start;
    assert.match(
      await agent.error("start_debug", { configName: "App", timeoutSeconds: 0.2 }),
      expected,
    );
  }
});

test("stop_debug ends the launch just started and spares the user's stopped one", async (t) => {
  const { agent, adapter } = await serveAndConnect(t);
  const users = adapter("users").runs().stops();
  await agent.ok("start_debug", { configName: "App" });
  const child = adapter("child", { parentId: "s1" }).runs();
  assert.equal(await agent.ok("stop_debug"), STOPPED);
  assert.deepEqual(
    (await agent.status()).sessions.map(({ id }) => id),
    ["users"],
  );
  assert.deepEqual([users.stopCalls, child.stopCalls], [0, 0]);
});

test("stop_debug insists when asking is ignored, and never claims a stop that did not happen", async (t) => {
  const { agent, adapter } = await serveAndConnect(t);
  const stubborn = adapter("stubborn").runs();
  stubborn.onStop = (calls) => (calls === 2 ? stubborn.session.end() : never());
  assert.equal(await agent.ok("stop_debug"), STOPPED);
  adapter("deaf").runs().onStop = never;
  assert.match(
    await agent.error("stop_debug", { timeoutSeconds: 0.2 }),
    /did not stop within 0.2 s/,
  );
});
