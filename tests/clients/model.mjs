// A stand-in for a language model, on loopback. It asks once for every tool whose name matches, then ends the turn.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";

const LAST_WORDS = "That is all.";
const unique = () => randomUUID().replaceAll("-", "").slice(0, 24);

// For each API: the tools in a request, the answers that it carries back, and the events that ask for calls.
const anthropic = {
  tools: ({ tools = [] }) => tools.map(({ name }) => ({ name })),
  answers: ({ messages }) =>
    messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === "tool_result")
      .map(({ tool_use_id: id, content }) => [id, content]),
  events(calls) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const blocks = calls.map(({ id, name, input }) => [
      { type: "tool_use", id, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
    ]);
    if (calls.length === 0) {
      blocks.push([
        { type: "text", text: "" },
        { type: "text_delta", text: LAST_WORDS },
      ]);
    }
    const message = { id: `msg_${unique()}`, type: "message", role: "assistant", model: "stand-in", content: [] };
    return [
      { type: "message_start", message: { ...message, usage } },
      ...blocks.flatMap(([block, delta], index) => [
        { type: "content_block_start", index, content_block: block },
        { type: "content_block_delta", index, delta },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

const responses = {
  tools: ({ tools = [] }) =>
    tools.flatMap((tool) => tool.tools?.map(({ name }) => ({ name, namespace: tool.name })) ?? { name: tool.name }),
  answers: ({ input }) =>
    input.filter(({ type }) => type === "function_call_output").map(({ call_id: id, output }) => [id, output]),
  events(calls) {
    const items = calls.map(({ id, name, namespace, input }) => {
      return { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(input) };
    });
    if (calls.length === 0) {
      items.push({ type: "message", role: "assistant", content: [{ type: "output_text", text: LAST_WORDS }] });
    }
    const response = { id: `resp_${unique()}` };
    return [
      { type: "response.created", response },
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response },
    ];
  },
};

const chat = {
  tools: ({ tools = [] }) => tools.map((tool) => ({ name: tool.function?.name })),
  answers: ({ messages }) =>
    messages.filter(({ role }) => role === "tool").map(({ tool_call_id: id, content }) => [id, content]),
  events(calls) {
    const requests = calls.map(({ id, name, input }, index) => {
      return { index, id, type: "function", function: { name, arguments: JSON.stringify(input) } };
    });
    const asks = calls.length > 0;
    const delta = { role: "assistant", ...(asks ? { tool_calls: requests } : { content: LAST_WORDS }) };
    const chunk = { id: unique(), object: "chat.completion.chunk", created: 1, model: "stand-in" };
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    return [
      { ...chunk, choices: [{ index: 0, delta }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason: asks ? "tool_calls" : "stop" }], usage },
      "[DONE]",
    ];
  },
};

const gemini = {
  tools: ({ tools = [] }) => tools.flatMap((group) => group.functionDeclarations ?? []).map(({ name }) => ({ name })),
  answers: ({ contents }) =>
    contents
      .flatMap(({ parts }) => parts)
      .filter((part) => part.functionResponse)
      .map(({ functionResponse: { name, response } }) => [name, response]),
  events(calls) {
    const parts = calls.map(({ name, input }) => ({ functionCall: { name, args: input } }));
    if (calls.length === 0) parts.push({ text: LAST_WORDS });
    return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
  },
};

const APIS = {
  "/messages": anthropic,
  "/responses": responses,
  "/chat/completions": chat,
  ":streamGenerateContent": gemini,
};

export class Model {
  /** The name of each tool that the client has offered. */
  offered = new Set();
  #calls = [];
  #server = http.createServer((request, response) => this.#reply(request, response));

  /** `wanted` is matched against the client's own names for the tools. */
  constructor(wanted, input) {
    this.wanted = wanted;
    this.input = input;
  }

  /** Gives the address that it listens on. */
  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${this.#server.address().port}`;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** Each tool that it asked for, with what the client passed back as text. */
  get calls() {
    return this.#calls.map(({ tool, answer }) => ({ name: tool, answer }));
  }

  async #reply(request, response) {
    const [path] = request.url.split("?");
    const ending = Object.keys(APIS).find((known) => path.endsWith(known));
    if (!ending) return response.writeHead(404).end();
    const [api, body] = [APIS[ending], await json(request)];
    for (const [key, answer] of api.answers(body)) {
      const call = this.#calls.find(({ id, name }) => key === id || key === name);
      if (call) call.answer = typeof answer === "string" ? answer : JSON.stringify(answer);
    }
    response.writeHead(200, { "Content-Type": "text/event-stream" });
    for (const event of api.events(this.#nextCalls(api.tools(body), body))) {
      if (event.type) response.write(`event: ${event.type}\n`);
      response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  }

  #nextCalls(tools, body) {
    const reachable = tools
      .filter(({ name }) => name)
      .map(({ name, namespace }) => {
        return { tool: namespace ? `${namespace} ${name}` : name, name, namespace, input: this.input };
      });
    // Qwen Code names its MCP tools in the conversation, and has one tool of its own for calling them.
    if (tools.some(({ name }) => name === "tool_call")) {
      for (const tool of new Set(JSON.stringify(body).match(/mcp__[\w.-]+__[\w-]+/g))) {
        reachable.push({ tool, name: "tool_call", input: { name: tool, arguments: this.input } });
      }
    }
    const calls = [];
    for (const call of reachable.filter(({ tool }) => !this.offered.has(tool))) {
      if (this.wanted.test(call.tool) && !this.offered.has(call.tool)) calls.push({ ...call, id: `call_${unique()}` });
      this.offered.add(call.tool);
    }
    this.#calls.push(...calls);
    return calls;
  }
}
