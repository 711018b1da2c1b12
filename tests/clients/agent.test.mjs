// The real Claude Code asks `trilight mcp` why a server fails. Run by .ci/parts/agent.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import http from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { promisify } from "node:util";

import { Scratch } from "./scratch.mjs";

const { TRILIGHT_BIN, CLIENT_PROGRAMS } = process.env;
const CLAUDE = path.join(CLIENT_PROGRAMS, `../@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`);
const SECRET = "Zq81-not-for-the-model-7Hc2";

/** One turn of the Messages API, as a stream: a use of a tool, or with none the last word. */
function turn(use, number) {
  const [block, delta] = use
    ? [
        { type: "tool_use", id: `use_${number}`, name: use.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(use.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: "That is all." },
      ];
  const usage = { input_tokens: 1, output_tokens: 1 };
  const events = {
    message_start: { message: { id: `turn_${number}`, type: "message", role: "assistant", content: [], usage } },
    content_block_start: { index: 0, content_block: block },
    content_block_delta: { index: 0, delta },
    content_block_stop: { index: 0 },
    message_delta: { delta: { stop_reason: use ? "tool_use" : "end_turn" }, usage },
    message_stop: {},
  };
  const frame = ([type, body]) => `event: ${type}\ndata: ${JSON.stringify({ type, ...body })}\n\n`;
  return Object.entries(events).map(frame).join("");
}

/** Stands in for a model that uses these tools in turn. `results` is what the client has told it of them. */
async function model(t, uses) {
  const heard = { results: [] };
  const server = http.createServer(async (request, response) => {
    if (request.method !== "POST") return response.writeHead(404).end();
    const { messages = [], tools = [] } = await json(request);
    const results = messages.flatMap(({ content }) => content).filter((block) => block.type === "tool_result");
    const isOffered = tools.some(({ name }) => name === uses[0].name);
    if (isOffered) heard.results = results;
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(turn(isOffered ? uses[results.length] : undefined, results.length));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  return Object.assign(heard, { url: `http://127.0.0.1:${server.address().port}` });
}

test("Claude Code registers Trilight, and its model reads the cause of a failing call", async (t) => {
  const box = new Scratch(t);
  const [command, ...args] = box.recorder("wrapper");
  box.write("wrapper.json", { answer: { text: `spawn gemini ENOENT (key ${SECRET})`, isError: true } });
  const wrapper = { command, args, env: { API_KEY: SECRET } };
  box.write("home/.claude.json", { ...box.trusted, mcpServers: { wrapper } });

  const heard = await model(t, [
    { name: "mcp__trilight__check", input: {} },
    { name: "mcp__trilight__status", input: { names: ["wrapper"] } },
    { name: "mcp__trilight__explain", input: { code: "inner-program-missing" } },
  ]);
  const env = {
    ...box.env,
    PATH: `${path.dirname(TRILIGHT_BIN)}:${box.env.PATH}`,
    ANTHROPIC_BASE_URL: heard.url,
    ANTHROPIC_API_KEY: "none",
    ENABLE_TOOL_SEARCH: "false",
  };
  const claude = async (...words) => {
    const running = promisify(execFile)(CLAUDE, words, { cwd: box.project, env, timeout: 180_000 });
    running.child.stdin.end();
    return (await running).stdout;
  };

  await claude("mcp", "add", "--scope", "user", "trilight", "--", "trilight", "mcp");
  const listed = await claude("mcp", "list");
  assert.match(listed, /trilight: .*Connected/);
  assert.match(listed, /wrapper: .*Connected/);
  await claude("-p", "Why does wrapper fail?", "--permission-mode", "manual", "--allowedTools", "mcp__trilight");

  const answers = heard.results.map(({ content }) => JSON.stringify(content));
  t.diagnostic(`Characters in each answer: ${answers.map((answer) => answer.length)}`);
  assert.equal(answers.length, 3);
  assert.ok(!heard.results.some((result) => result.is_error), answers.join("\n"));
  for (const report of answers.slice(0, 2)) {
    for (const part of [/inner-program-missing/, /spawn gemini ENOENT/, /untrusted data/]) assert.match(report, part);
    assert.ok(!report.includes(SECRET));
  }
  assert.match(answers[2], /inner-program-missing: /);
});
