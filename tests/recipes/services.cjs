// Stands in, on loopback, for the services that cannot be installed: web APIs, a cluster, Docker and Blender.
//
//   node services.cjs hosts          prints the host names to point at 127.0.0.1
//   node services.cjs KEY CERT       serves them
//
// A request whose credential is the word "revoked" is refused, as each service would refuse it.
const fs = require("node:fs");
const http = require("node:http");
const https = require("node:https");
const net = require("node:net");
const consumers = require("node:stream/consumers");

const MCP_HOST = "mcp.example.test";
const GITLAB_USER = `id username name state avatar_url web_url created_at bio location public_email website_url
  organization job_title email last_sign_in_at confirmed_at last_activity_on`;
const NAMESPACES = { name: "namespaces", singularName: "namespace", kind: "Namespace", namespaced: false };

/** For each host, the answer to the first path that the request's begins with. */
const ANSWERS = {
  "api.search.brave.com": {
    "/": { web: { results: [{ title: "A page", description: "Text", url: "https://a.test/" }] } },
  },
  "context7.com": { "/": { results: [{ id: "/a/b", title: "B", description: "A library" }] } },
  "example.com": { "/": "An example page" },
  "api.github.com": { "/search/repositories": { total_count: 0, incomplete_results: false, items: [] } },
  "gitlab.com": { "/api/v4/user": Object.fromEntries(GITLAB_USER.split(/\s+/).map((field) => [field, "1"])) },
  "api.supabase.com": { "/v1/organizations": [{ id: "a", slug: "a", name: "Shop" }] },
  "api.notion.com": { "/v1/users/me": { object: "user", id: "1", type: "bot" } },
  "slack.com": { "/api/users.list": { ok: true, members: [] } },
  "maps.googleapis.com": {
    "/maps/api/geocode": { status: "OK", results: [{ geometry: { location: {} }, formatted_address: "Tokyo" }] },
  },
  "jira.example.test": { "/rest/api/2/search": { total: 0, startAt: 0, maxResults: 1, issues: [] } },
  "sentry.example.test": { "/api/0/organizations": [{ id: "1", slug: "shop", name: "Shop" }] },
  "api.tavily.com": { "/search": { query: "test", results: [] } },
  "api.firecrawl.dev": { "/v2/team/credit-usage": { success: true, data: { remainingCredits: 5 } } },
  "api.perplexity.ai": { "/search": { results: [{ title: "A page", url: "https://a.test/" }] } },
  "cluster.example.test": {
    "/api/v1/namespaces": { kind: "NamespaceList", apiVersion: "v1", items: [] },
    "/api/v1": { kind: "APIResourceList", groupVersion: "v1", resources: [{ ...NAMESPACES, verbs: ["list"] }] },
    "/apis": { kind: "APIGroupList", apiVersion: "v1", groups: [] },
    "/api": { kind: "APIVersions", versions: ["v1"] },
  },
  "docker.example.test": { "/version": { ApiVersion: "1.45" }, "/v1.45/volumes": { Volumes: [] } },
};

/** Status and body, where a service does not use the usual ones. */
const REFUSALS = {
  "slack.com": [200, { ok: false, error: "invalid_auth" }],
  "maps.googleapis.com": [200, { status: "REQUEST_DENIED", error_message: "The provided API key is invalid." }],
  "api.github.com": [401, { message: "Bad credentials" }],
  "api.notion.com": [401, { object: "error", status: 401, code: "unauthorized", message: "API token is invalid." }],
};

function answer(request) {
  const host = request.headers.host.split(":")[0];
  if (`${request.url} ${request.rawHeaders}`.includes("revoked")) {
    return REFUSALS[host] ?? [401, { message: "Unauthorized", error: "Unauthorized" }];
  }
  const found = Object.entries(ANSWERS[host] ?? {}).find(([path]) => request.url.startsWith(path));
  return found ? [200, found[1]] : [404, { message: "Not found" }];
}

/** A remote MCP server, for the launchers that forward to one. */
function answerMcp(request, text) {
  if (request.url !== "/mcp") return [404, {}];
  if (request.method !== "POST") return [405, {}];
  const { id, method, params } = JSON.parse(text);
  const annotations = { readOnlyHint: true, openWorldHint: false };
  const serverInfo = { name: "remote", version: "1" };
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
    "tools/list": { tools: [{ name: "get_status", inputSchema: { type: "object" }, annotations }] },
    "tools/call": { content: [{ type: "text", text: "All queues are idle" }] },
  }[method];
  const body = result ? { result } : { error: { code: -32601, message: "Method not found" } };
  return id === undefined ? [202, undefined] : [200, { jsonrpc: "2.0", id, ...body }];
}

async function respond(request, response) {
  const text = await consumers.text(request);
  const [status, body] = request.headers.host === MCP_HOST ? answerMcp(request, text) : answer(request);
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function actAsBlender(socket) {
  socket.on("data", () => socket.write(JSON.stringify({ status: "success", result: { name: "Scene", objects: [] } })));
  socket.on("error", () => socket.destroy());
}

if (process.argv[2] === "hosts") {
  console.log([MCP_HOST, ...Object.keys(ANSWERS)].join("\n"));
} else {
  const [key, cert] = process.argv.slice(2).map((file) => fs.readFileSync(file));
  https.createServer({ key, cert }, respond).listen(443, "127.0.0.1");
  http.createServer(respond).listen(2375, "127.0.0.1");
  net.createServer(actAsBlender).listen(9876, "127.0.0.1");
}
