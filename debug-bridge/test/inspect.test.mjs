import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { FOLDER, never, serveAndConnect } from "./support/bridge.mjs";

const stateOf = async (agent) => (await agent.status()).sessions[0].state;

test("there are four tools, and only debug_status is read-only", async (t) => {
  const { agent } = await serveAndConnect(t);
  const { tools } = await agent.client.listTools();
  assert.deepEqual(
    tools.map(({ name, annotations, inputSchema }) => [
      name,
      annotations.readOnlyHint,
      annotations.openWorldHint,
      inputSchema.required ?? [],
    ]),
    [
      ["start_debug", false, true, []],
      ["execute_command", false, true, ["command"]],
      ["stop_debug", false, false, []],
      ["debug_status", true, false, []],
    ],
  );
});

test("with no session, the answers are exact and nothing waits", async (t) => {
  const { agent } = await serveAndConnect(t);
  assert.equal(
    await agent.error("execute_command", { command: "threads" }),
    "No active debug session.",
  );
  assert.equal(await agent.error("stop_debug"), "No active debug session.");
  const status = await agent.status({ waitForStopSeconds: 600 });
  assert.deepEqual(
    [status.wait, status.activeSessionId, status.debuggerTypes],
    ["ended", null, ["node"]],
  );
  assert.deepEqual(status.configurations[0], {
    name: "App",
    type: "node",
    request: "launch",
    folder: "app",
  });
});

test("requests follow the child that is stopped, unless one is named", async (t) => {
  const { agent, adapter } = await serveAndConnect(t);
  adapter("root").respond("launch");
  const children = ["first", "second"].map((id) => {
    const child = adapter(id, { parentId: "root" }).runs();
    child.handlers.evaluate = () => ({ result: id });
    return child;
  });
  assert.deepEqual(await agent.dap("evaluate"), { result: "second" });
  children[0].stops();
  assert.deepEqual(await agent.dap("evaluate"), { result: "first" });
  assert.deepEqual(await agent.dap("evaluate", {}, { sessionId: "root" }), { result: "first" });
  assert.deepEqual(await agent.dap("evaluate", {}, { sessionId: "second" }), { result: "second" });
  assert.match(
    await agent.error("stop_debug", { sessionId: "x" }),
    /id "x". Sessions: "root", "first", "second"/,
  );
});

test("a missing thread and a partial path are filled in, and the rest is sent as given", async (t) => {
  const { agent, adapter } = await serveAndConnect(t);
  const { requests } = adapter("s").runs();
  const whole = { source: { path: join(FOLDER.path, "a.js") } };
  const internal = { source: { path: "<node_internals>/fs.js" } };
  for (const [command, given, sent = given] of [
    ["stackTrace", {}, { threadId: 7 }],
    ["stackTrace", { threadId: 0 }],
    ["setBreakpoints", { source: { path: "a.js" } }, whole],
    ["setBreakpoints", { source: { path: "${workspaceFolder}/a.js" } }, whole],
    ["setBreakpoints", whole],
    ["setBreakpoints", internal],
    ["custom", { source: null, deep: [{ x: 1 }] }],
  ]) {
    await agent.dap(command, given);
    assert.deepEqual(requests.at(-1), { command, args: sent });
  }
});

test("an adapter's refusal and silence are errors, and the session goes on", async (t) => {
  const { agent, adapter } = await serveAndConnect(t);
  const { handlers } = adapter("s").runs().stops();
  handlers.next = () => Promise.reject(new Error("Unknown thread"));
  handlers.bogus = never;
  assert.equal(
    await agent.error("execute_command", { command: "next" }),
    'The request "next" failed: Unknown thread',
  );
  assert.match(
    await agent.error("execute_command", { command: "bogus", timeoutSeconds: 0.2 }),
    /did not answer "bogus" within 0.2 s/,
  );
  assert.match(await agent.error("execute_command", { command: "next", args: "1" }), /args/);
  assert.equal(await stateOf(agent), "stopped");
});

test("a step is answered once it is taken, in whichever order the adapter reports it", async (t) => {
  const { agent, adapter } = await serveAndConnect(t);
  const program = adapter("s").runs().stops();
  program.handlers.next = () => void setTimeout(() => program.stops("late"), 150);
  program.handlers.continue = () => void program.stops("early");
  for (const [command, reason] of [
    ["next", "late"],
    ["continue", "early"],
  ]) {
    assert.deepEqual(await agent.dap(command), {});
    assert.equal((await agent.status()).sessions[0].stop.reason, reason);
  }
});

test("a thread that was not resumed stays stopped", async (t) => {
  const { agent, adapter } = await serveAndConnect(t);
  const program = adapter("s").runs().stops("breakpoint", 1).stops("breakpoint", 2);
  program.handlers.continue = () => ({ allThreadsContinued: false });
  await agent.dap("continue", { threadId: 2 });
  assert.equal((await agent.status()).sessions[0].stop.threadId, 1);
  program.emit("continued", { threadId: 1 });
  assert.equal(await stateOf(agent), "running");
});

test("debug_status waits for a stop, the end or the limit, and says where", async (t) => {
  const { agent, adapter } = await serveAndConnect(t);
  const program = adapter("s").runs().stops();
  await agent.dap("continue");
  assert.equal((await agent.status({ waitForStopSeconds: 0.1 })).wait, "timeout");
  setTimeout(() => program.stops(), 150);
  const { wait, sessions } = await agent.status({ waitForStopSeconds: 60 });
  assert.equal(wait, "stopped");
  assert.deepEqual(sessions[0].stop, {
    reason: "breakpoint",
    threadId: 7,
    frameId: 3,
    function: "add",
    path: "/app/a.js",
    line: 2,
    column: 1,
  });
  await agent.status();
  assert.deepEqual(
    program.requests.map(({ command }) => command),
    ["continue", "stackTrace"],
  );
  await agent.dap("continue");
  setTimeout(() => program.session.end(), 150);
  assert.equal((await agent.status({ waitForStopSeconds: 60 })).wait, "ended");
});

test("debug_status answers when the stop cannot be located", async (t) => {
  const { agent, adapter } = await serveAndConnect(t);
  adapter("s").runs().stops().handlers.stackTrace = () => Promise.reject(new Error("busy"));
  assert.match((await agent.status()).sessions[0].stop.locationError, /busy/);
});

test("output is bounded, outlives its session and leaves telemetry out", async (t) => {
  const { agent, adapter } = await serveAndConnect(t);
  const program = adapter("s").runs();
  for (let line = 0; line < 500; line++) program.emit("output", { output: "x".repeat(5000) });
  program
    .emit("output", { category: "telemetry", output: "launch" })
    .emit("exited", { exitCode: 3 });
  program.session.end();
  const { output } = await agent.status();
  assert.equal(output.length, 50);
  assert.deepEqual(
    output.slice(-2).map(({ text }) => text),
    [`${"x".repeat(1000)}…`, "The program exited with code 3.\n"],
  );
});
