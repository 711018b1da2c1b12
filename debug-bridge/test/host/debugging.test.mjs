// Real debuggers, driven through the packaged extension by the official SDK's clients.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, beforeEach, test } from "node:test";
import { connect, eventually } from "../support/agent.mjs";
import { Host, PATIENCE_SECONDS } from "./host.mjs";

const STARTED = "Debug session started.";
const STOPPED = "Debug session stopped.";
const host = new Host();
let window;

before(async () => {
  await host.start();
  window = await host.openWindow();
  await window.listening();
});
after(() => host.stop());
// One failure must not leave its session to the tests that follow.
beforeEach(async (t) => {
  const agent = await agentFor(t);
  while ((await agent.status()).activeSessionId) await agent.ok("stop_debug");
});

const agentFor = (t, options) =>
  connect(t, host.url, { ...options, timeoutSeconds: PATIENCE_SECONDS });
const printed = async (agent, text) =>
  (await agent.status()).output.some((entry) => entry.text.includes(text));

async function nextStop(agent) {
  const { wait, sessions, activeSessionId } = await agent.status({
    waitForStopSeconds: PATIENCE_SECONDS,
  });
  assert.equal(wait, "stopped");
  return sessions.find(({ id }) => id === activeSessionId).stop;
}

async function assertIdle(agent) {
  assert.equal(
    await agent.error("execute_command", { command: "threads" }),
    "No active debug session.",
  );
  assert.equal(await agent.error("stop_debug"), "No active debug session.");
}

for (const [type, file, modern] of [
  ["node", "sum.js", false],
  ["node", "sum.js", true],
  ["debugpy", "sum.py", false],
]) {
  test(`${type}, ${modern ? "modern" : "legacy"} client: break, read, evaluate, step, stop`, async (t) => {
    const agent = await agentFor(t, { modern });
    const path = join(host.workspace, file);
    await assertIdle(agent);
    const config = {
      type,
      request: "launch",
      program: "${workspaceFolder}/" + file,
      stopOnEntry: true,
    };
    assert.equal(await agent.ok("start_debug", { config }), STARTED);
    assert.equal((await nextStop(agent)).line, 1);

    const [{ id: threadId }] = (await agent.dap("threads")).threads;
    const top = async () => (await agent.dap("stackTrace", { threadId })).stackFrames[0];
    const { breakpoints } = await agent.dap("setBreakpoints", {
      source: { path },
      breakpoints: [{ line: 4 }],
    });
    assert.equal(breakpoints[0].verified, true);
    await agent.dap("continue", { threadId });
    const stop = await nextStop(agent);
    assert.deepEqual([stop.reason, stop.path, stop.line], ["breakpoint", path, 4]);

    const frame = await top();
    assert.deepEqual([frame.source.path, frame.line], [path, 4]);
    const [{ variablesReference }] = (await agent.dap("scopes", { frameId: frame.id })).scopes;
    const { variables } = await agent.dap("variables", { variablesReference });
    assert.equal(variables.find(({ name }) => name === "total").value, "42");
    assert.equal(
      (await agent.dap("evaluate", { expression: "left * right", frameId: frame.id })).result,
      "80",
    );
    const args = { expression: "missing", frameId: frame.id, context: "repl" };
    assert.match(
      await agent.error("execute_command", { command: "evaluate", args }),
      /is not defined/,
    );

    await agent.dap("next", { threadId });
    const { line, frameId } = await nextStop(agent);
    assert.equal(line, 5);
    assert.equal((await agent.dap("evaluate", { expression: "doubled", frameId })).result, "84");
    await agent.dap("stepOut");
    assert.doesNotMatch((await nextStop(agent)).function, /add/);

    assert.equal(await agent.ok("stop_debug"), STOPPED);
    await assertIdle(agent);
  });
}

for (const [type, program] of [
  ["node", "sum.js"],
  ["debugpy", "sum.py"],
]) {
  test(`${type}: a breakpoint given at the start is hit, and is gone on the next run`, async (t) => {
    const agent = await agentFor(t);
    const config = { type, program: join(host.workspace, program) };
    await agent.ok("start_debug", {
      config,
      breakpoints: [{ path: program, line: 5, condition: "total == 42" }],
    });
    assert.equal((await nextStop(agent)).line, 5);
    await agent.dap("continue");
    assert.equal((await agent.status({ waitForStopSeconds: PATIENCE_SECONDS })).wait, "ended");
    await agent.ok("start_debug", { config });
    assert.equal((await agent.status({ waitForStopSeconds: PATIENCE_SECONDS })).wait, "ended");
    assert.ok(await printed(agent, "答え 84"));
  });
}

test("the user's own breakpoint outlives an agent's on the same line", async (t) => {
  const agent = await agentFor(t);
  const config = { type: "node", program: "${workspaceFolder}/sum.js" };
  const { page } = window;
  const toggleWhereStopped = async (shown) => {
    await page.locator(".debug-top-stack-frame-line").first().waitFor({ state: "attached" });
    await page.keyboard.press("F9");
    await page
      .locator(".debug-breakpoints .monaco-list-row", { hasText: "sum.js" })
      .waitFor({ state: shown ? "attached" : "detached" });
  };
  await agent.ok("start_debug", { config: { ...config, stopOnEntry: true } });
  await toggleWhereStopped(true);
  await agent.ok("stop_debug");
  await agent.ok("start_debug", { config, breakpoints: [{ path: "sum.js", line: 1 }] });
  await agent.ok("stop_debug");
  await agent.ok("start_debug", { config });
  assert.equal((await nextStop(agent)).line, 1);
  await toggleWhereStopped(false);
  await agent.ok("stop_debug");
});

test("two agents share a launch.json session, which outlives a request that is never answered", async (t) => {
  const [one, other] = [await agentFor(t), await agentFor(t, { modern: true })];
  assert.match(await one.error("start_debug", { configName: "Nope" }), /"Sum", "Forever", "Both"/);
  assert.equal(await one.ok("start_debug", { configName: "Forever" }), STARTED);
  await eventually("the program's output", () => printed(other, "ticking"), PATIENCE_SECONDS);
  assert.match(
    await other.error("execute_command", { command: "bogus", timeoutSeconds: 1 }),
    /did not answer "bogus" within 1 s/,
  );
  const [stop] = await Promise.all([nextStop(other), one.dap("pause")]);
  assert.equal(stop.path, join(host.workspace, "forever.js"));
  assert.equal(await other.ok("stop_debug"), STOPPED);
  await assertIdle(one);
});

test("a second launch takes the requests, and stopping it spares the first", async (t) => {
  const agent = await agentFor(t);
  await agent.ok("start_debug", { configName: "Sum" });
  await agent.ok("start_debug", { configName: "Forever" });
  assert.match((await agent.dap("threads")).threads[0].name, /forever\.js/);
  await agent.ok("stop_debug");
  assert.equal((await nextStop(agent)).path, join(host.workspace, "sum.js"));
  await agent.ok("stop_debug");
  await assertIdle(agent);
});

test("a compound starts each of its members", async (t) => {
  const agent = await agentFor(t);
  assert.equal(await agent.ok("start_debug", { configName: "Both" }), STARTED);
  const roots = (await agent.status()).sessions.filter(({ parentId }) => !parentId);
  assert.deepEqual(roots.map(({ name }) => name).sort(), ["Forever", "Sum"]);
  for (const { id } of roots) await agent.ok("stop_debug", { sessionId: id });
  await assertIdle(agent);
});

test("each broken hop is named, and the next launch still works", async (t) => {
  const agent = await agentFor(t);
  const program = "${workspaceFolder}/sum.js";
  for (const [config, expected] of [
    [{ type: "go" }, /^No debugger of type "go" is installed\. Installed types: .*"node"/],
    [{ type: "dying" }, /did not start: The debug adapter (died|exited)/],
    [{ type: "node", program, runtimeExecutable: "no-node" }, /did not start: .*"no-node"/],
    [{ type: "node", program, cwd: "${workspaceFolder}/gone" }, /did not start: VS Code refused/],
    [{ type: "node", program: `${program}x`, stopOnEntry: true }, /Cannot find module/],
  ]) {
    assert.match(await agent.error("start_debug", { config }), expected);
    await assertIdle(agent);
  }
  assert.match(
    await agent.error("start_debug", { config: { type: "mute" }, timeoutSeconds: 2 }),
    /did not start within 2 s/,
  );
  await eventually(
    "the mute session",
    async () => (await agent.status()).sessions[0]?.state === "starting",
  );
  assert.equal(await agent.ok("stop_debug"), STOPPED);
  assert.equal(await agent.ok("start_debug", { configName: "Sum" }), STARTED);
  assert.equal(await agent.ok("stop_debug"), STOPPED);
});
