// Servers that bend the protocol, each as a script for tests/fixtures/scripted-server.cjs.
export const ANSWER = "All 4 queues are idle";

const schema = { type: "object", properties: {} };
const text = { type: "text", text: ANSWER };

/** The tool that Trilight would choose to call. */
export const STATUS = {
  name: "get_status",
  description: "Reports the status",
  inputSchema: schema,
  annotations: { readOnlyHint: true, openWorldHint: false },
};
export const OTHER = { name: "place_order", description: "Places an order", inputSchema: schema };

const handshake = (members) => ({ results: { initialize: members } });
const list = (members) => ({ results: { "tools/list": members } });
const otherTool = (members) => ({ tools: [STATUS, { ...OTHER, ...members }] });
const result = (members) => ({ results: { "tools/call": members } });
const item = (block) => result({ content: [text, block] });
const counted = { type: "object", properties: { idle: { type: "integer" } }, required: ["idle"] };
const typedResult = (members) => ({ tools: [{ ...STATUS, outputSchema: counted }], ...result(members) });
const complete = { resultType: "complete", ttlMs: 0, cacheScope: "private" };
const discovery = {
  ...complete,
  supportedVersions: ["2026-07-28"],
  capabilities: { tools: {} },
  _meta: { "io.modelcontextprotocol/serverInfo": { name: "odd", version: "1" } },
};
const stateless = (members = {}, script = {}) => ({
  revision: "2026-07-28",
  results: {
    "server/discover": discovery,
    "tools/list": complete,
    "tools/call": { resultType: "complete", ...members },
  },
  ...script,
});

export const ODDITIES = {
  "a sound server": { tools: [STATUS, OTHER] },
  "unknown members everywhere": {
    ...otherTool({ vendor: 1 }),
    results: { initialize: { vendor: 1 }, "tools/list": { vendor: 1 }, "tools/call": { vendor: 1 } },
  },
  "a log line on stdout": { stdout: "listening\n" },
  "the oldest revision": { revision: "2024-11-05" },
  "an unknown revision": { revision: "1999-01-01" },
  "no answer to discovery": { slowMs: { "server/discover": 100_000 } },
  "the stateless revision": stateless(),
  "a stateless tool that gives a list": stateless({}, otherTool({ outputSchema: { type: "array" } })),
  "a stateless result that is a list": stateless({ structuredContent: [ANSWER] }),
  "a stateless result in a string": stateless({ content: ANSWER }),

  "a null error beside the handshake": { beside: { initialize: { error: null } } },
  "a member beside the handshake": { beside: { initialize: { took: 1 } } },
  "no capabilities": handshake({ capabilities: "absent" }),
  "tools that are not declared": { capabilities: {} },
  "a capability that is true": { capabilities: { tools: true } },
  "a capability that is null": { capabilities: { tools: {}, prompts: null } },
  "a capability that is a list": { capabilities: { tools: {}, resources: [] } },
  "logging that is a list": { capabilities: { tools: {}, logging: [] } },
  "a listChanged in words": { capabilities: { tools: { listChanged: "yes" } } },
  "an unknown capability": { capabilities: { tools: {}, vendor: true } },
  "no serverInfo": handshake({ serverInfo: "absent" }),
  "no version": handshake({ serverInfo: { name: "odd" } }),
  "a numeric version": handshake({ serverInfo: { name: "odd", version: 1 } }),
  "a null server title": handshake({ serverInfo: { name: "odd", version: "1", title: null } }),
  "null instructions": handshake({ instructions: null }),

  "a null error beside the list": { beside: { "tools/list": { error: null } } },
  "a null cursor": list({ nextCursor: null }),
  "a null _meta in the list": list({ _meta: null }),
  "a second page": { tools: [STATUS], nextPage: [OTHER] },
  "a tool with a null title": otherTool({ title: null }),
  "a tool with a null description": otherTool({ description: null }),
  "a tool with no description": otherTool({ description: undefined }),
  "a tool with null annotations": otherTool({ annotations: null }),
  "a tool with a hint in words": otherTool({ annotations: { destructiveHint: "yes" } }),
  "a tool with a null hint": otherTool({ annotations: { destructiveHint: null } }),
  "a tool with a null outputSchema": otherTool({ outputSchema: null }),
  "a tool that gives a list": otherTool({ outputSchema: { type: "array" } }),
  "a tool with no name": otherTool({ name: undefined }),
  "a tool with no inputSchema": otherTool({ inputSchema: undefined }),
  "a tool with an untyped schema": otherTool({ inputSchema: { properties: {} } }),
  "a tool with a list for properties": otherTool({ inputSchema: { type: "object", properties: [] } }),
  "a tool with null properties": otherTool({ inputSchema: { type: "object", properties: null } }),
  "a tool with null required": otherTool({ inputSchema: { ...schema, required: null } }),
  "a tool with a property that is true": otherTool({ inputSchema: { type: "object", properties: { any: true } } }),
  "a tool with a property in words": otherTool({ inputSchema: { type: "object", properties: { n: "integer" } } }),

  "a null error beside the result": { beside: { "tools/call": { error: null } } },
  "a member beside the result": { beside: { "tools/call": { took: 1 } } },
  "content that is a string": result({ content: ANSWER }),
  "content that is null": result({ content: null, structuredContent: { said: ANSWER } }),
  "no content": result({ content: "absent", structuredContent: { said: ANSWER } }),
  "an item with no type": item({ text: "more" }),
  "an item of an unknown type": item({ type: "json", json: {} }),
  "text that is a number": item({ type: "text", text: 4 }),
  "text with null annotations": item({ type: "text", text: "more", annotations: null }),
  "an image with no mimeType": item({ type: "image", data: "AAAA" }),
  "a resource with no uri": item({ type: "resource", resource: { text: "more" } }),
  "no isError": result({ isError: "absent" }),
  "a null isError": result({ isError: null }),
  "an isError in words": result({ isError: "false" }),
  "null structuredContent": result({ structuredContent: null }),
  "a list for structuredContent": result({ structuredContent: [ANSWER] }),
  "a result that fits its schema": typedResult({ structuredContent: { idle: 4, said: ANSWER } }),
  "a result that breaks its schema": typedResult({ structuredContent: { idle: "four", said: ANSWER } }),
  "a schema but no structuredContent": typedResult({}),
};
