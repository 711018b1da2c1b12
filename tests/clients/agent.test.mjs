// The real Claude Code asks `trilight mcp` why a server fails. Run by .ci/parts/real-clients.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { Scratch } from "./scratch.mjs";

const SECRET = "Zq81-not-for-the-model-7Hc2";

test("claude-code: one line registers Trilight, and the model reads the cause of a failing call", (t) => {
  const box = new Scratch(t);
  box.env.PATH = `${path.dirname(process.env.TRILIGHT_BIN)}:${box.env.PATH}`;
  const answer = { text: `spawn absent-tool ENOENT (key ${SECRET})`, isError: true };
  const [command, ...args] = box.scripted("wrapper", { answer });
  box.register("claude-code", { wrapper: { command, args, env: { API_KEY: SECRET } } });

  box.client("claude-code", "mcp", "add", "--scope", "user", "trilight", "--", "trilight", "mcp");
  const listed = box.client("claude-code", "mcp", "list").stdout;
  assert.match(listed, /trilight: .*Connected/);
  assert.match(listed, /wrapper: .*Connected/);

  const ask = (tool, input) => {
    const order = { tool: `^mcp__trilight__${tool}$`, arguments: input, servers: ["trilight"] };
    const { calls, output } = box.session("claude-code", order);
    assert.equal(calls.length, 1, output);
    return calls[0].answer;
  };
  for (const report of [ask("check", {}), ask("status", { names: ["wrapper"] })]) {
    assert.match(report, /inner-program-missing/);
    assert.match(report, /spawn absent-tool ENOENT/);
    assert.match(report, /untrusted data/);
    assert.ok(!report.includes(SECRET));
  }
  assert.match(ask("explain", { code: "inner-program-missing" }), /inner-program-missing: /);
});
