// Gives odd servers and odd entries to each real client and to Trilight, and compares what became of them: started
// or not, the environment, the capabilities and roots, the tools kept, and the call. Run by .ci/parts/real-clients.
import assert from "node:assert/strict";
import { test } from "node:test";

import { ANSWER, ODDITIES, OTHER, STATUS } from "./oddities.mjs";
import { Scratch } from "./scratch.mjs";

/** Some oddities are never answered, so every client gets a limit that is short, yet safe on a busy machine. */
const LIMIT_S = 40;
/** For the servers that list their tools late. */
const SHORT_S = 8;

const TOOLS = [STATUS.name, OTHER.name];

const inMs = (key) => (seconds) => ({ [key]: seconds * 1000 });
const lists = (allow, deny) => ({
  "a denied tool": { entry: { [deny]: [OTHER.name] } },
  "the safe tool denied": { entry: { [deny]: [STATUS.name] } },
  "an allowed tool": { entry: { [allow]: [STATUS.name] } },
  "an empty allow list": { entry: { [allow]: [] } },
  "an allow list with a tool that is gone": { entry: { [allow]: ["get_state"] } },
  "a tool both allowed and denied": { entry: { [allow]: [STATUS.name, OTHER.name], [deny]: [OTHER.name] } },
});
const withArguments = { "an allowed tool with arguments": { entry: { includeTools: [`${STATUS.name}(any)`] } } };
const denials = {
  "a tool denied in the settings": { blocks: (name) => `mcp__${name}__${STATUS.name}` },
  "a server denied in the settings": { blocks: (name) => `mcp__${name}` },
  "tools denied by a wildcard": { blocks: (name) => `mcp__${name}__place_*` },
};

/**
 * `limit` gives an entry's keys for a start-up limit, and `entries` are the oddities that only this client has.
 * `settings` writes the patterns that those block, or gives them as keys for the user's file.
 */
const CLIENTS = {
  "claude-code": {
    limit: inMs("timeout"),
    entries: denials,
    settings: (box, deny) => void box.write("home/.claude/settings.json", { permissions: { deny } }),
  },
  codex: {
    limit: (seconds) => ({ startup_timeout_sec: seconds, tool_timeout_sec: 10 }),
    entries: lists("enabled_tools", "disabled_tools"),
  },
  gemini: {
    limit: inMs("timeout"),
    entries: {
      ...lists("includeTools", "excludeTools"),
      ...withArguments,
      "a tool excluded in the settings": { blocks: (name) => `mcp_${name}_${STATUS.name}` },
    },
    settings: (_, exclude) => ({ tools: { exclude } }),
  },
  opencode: {
    limit: inMs("timeout"),
    entries: {
      "a tool switched off in the settings": { blocks: (name) => `${name}_${STATUS.name}` },
      "a server's tools switched off": { blocks: (name) => `${name}*` },
    },
    settings: (_, patterns) => ({ tools: Object.fromEntries(patterns.map((pattern) => [pattern, false])) }),
  },
  qwen: {
    limit: (seconds) => ({ discoveryTimeoutMs: seconds * 1000, timeout: LIMIT_S * 1000 }),
    entries: { ...lists("includeTools", "excludeTools"), ...withArguments, ...denials },
    settings: (_, deny) => ({ permissions: { deny } }),
  },
  // Cline's extension needs an editor, so the TypeScript SDK's client stands in for it.
  cline: { limit: (seconds) => ({ timeout: seconds }), entries: {} },
};

const COMMON_ENTRIES = {
  "a name with a space": { suffix: " shop" },
  "a name in Japanese": { suffix: "在庫" },
  "a name with signs": { suffix: ".v2@a/b:c" },
  "variables of its own": { entry: { env: { T_OWN: "a b", T_OVERRIDDEN: "inner" } } },
  "a question about roots": { script: { asksRoots: true } },
};

/** Where Trilight keeps to the protocol, which says that a result must fit its tool's schema, and the client does not. */
const STRICTER = {
  "claude-code": ["a result that breaks its schema", "a schema but no structuredContent"],
};

const INHERITED = { T_ZONE: "eu", T_API_TOKEN: "t0ps3cr3t", T_OVERRIDDEN: "outer", LANG: "C.UTF-8" };
const WATCHED = /^(T_|LANG$|HOME$|CLAUDECODE$|GEMINI_CLI$|OPENCODE$)/;

/** What the server itself saw. */
function experience(events) {
  const last = (name) => events.findLast(({ event }) => event === name);
  const start = last("start");
  const declared = Object.keys(last("initialize")?.params.capabilities ?? {});
  return {
    started: start !== undefined,
    folder: start?.cwd,
    variables: Object.fromEntries(Object.entries(start?.env ?? {}).filter(([name]) => WATCHED.test(name))),
    capabilities: ["roots", "elicitation", "sampling"].filter((name) => declared.includes(name)),
    roots: (last("roots")?.roots ?? []).map(({ uri }) => uri),
  };
}

function clientsVerdict({ calls }, tag) {
  // Qwen Code shows its model a denied tool, and turns the call down.
  const usable = calls.filter(({ name, answer }) => name.includes(tag) && !/permission/i.test(answer));
  const callOf = (tool) => usable.find(({ name }) => name.includes(tool));
  return { tools: TOOLS.filter(callOf), call: outcomeOf(callOf(STATUS.name)?.answer) };
}

function outcomeOf(answer) {
  if (answer === undefined) return "not made";
  // Gemini CLI passes on nothing of a result that has no content, which is still no error.
  const isPassedOn = answer === "{}" || answer.includes(ANSWER);
  return isPassedOn && !/\berror|invalid/i.test(answer) ? "answered" : "refused";
}

function trilightsVerdict({ layers, tools }) {
  const works = (layer) => ["pass", "warn"].includes(layers[layer].state);
  if (!works("launch") || !works("tools")) return { tools: [], call: "not made" };
  return { tools, call: works("call") ? "answered" : layers.call.state === "fail" ? "refused" : "not made" };
}

for (const [id, client] of Object.entries(CLIENTS)) {
  test(`${id} and Trilight agree`, async (t) => {
    const box = new Scratch(t);
    Object.assign(box.env, INHERITED);
    const cases = Object.entries({
      ...Object.fromEntries(Object.entries(ODDITIES).map(([title, script]) => [title, { script }])),
      ...COMMON_ENTRIES,
      ...client.entries,
    }).map(([title, { script = { tools: [STATUS, OTHER] }, suffix = "", ...rest }], n) => {
      return { title, script, tag: `odd${n}x`, name: `odd${n}x${suffix}`, ...rest };
    });
    await compare(t, box, id, cases, LIMIT_S);
  });
}

// Apart from the others, whose start would eat into a limit as short as this.
for (const id of ["claude-code", "codex", "gemini", "opencode", "qwen"]) {
  test(`${id} and Trilight agree on what the start-up limit covers`, async (t) => {
    const after = (handshake, list) => ({ slowMs: { initialize: handshake * 1000, "tools/list": list * 1000 } });
    const cases = [
      { title: "a late list", script: after(0, SHORT_S + 2), tag: "late" },
      { title: "each in time, and both together late", script: after(SHORT_S / 2, SHORT_S * 0.7), tag: "both" },
    ].map((each) => ({ ...each, name: each.tag }));
    const box = new Scratch(t);
    // Claude Code takes its limit from here, and not from the entry.
    box.env.MCP_TIMEOUT = String(SHORT_S * 1000);
    await compare(t, box, id, cases, SHORT_S);
  });
}

async function compare(t, box, id, cases, limit) {
  const client = CLIENTS[id];
  // Elsewhere Trilight starts the user's servers only in a folder that the client is known to trust.
  box.cwd = box.env.HOME;
  const entry = ({ tag, script, entry: keys }) => {
    const [command, ...args] = box.scripted(tag, script);
    return { command, args, ...client.limit(limit), ...keys };
  };
  const patterns = cases.filter(({ blocks }) => blocks).map(({ blocks, name }) => blocks(name));
  const servers = Object.fromEntries(cases.map((each) => [each.name, entry(each)]));
  box.register(id, servers, client.settings?.(box, patterns));

  const report = box.trilight("check", "--client", id);
  const ours = cases.map(({ tag, name }) => {
    return { ...experience(box.takeEvents(tag)), ...trilightsVerdict(report.servers.find((it) => it.name === name)) };
  });
  const session = box.session(id, { tool: TOOLS.join("|") });
  assert.equal(session.status, 0, session.output);
  for (const [n, { title, tag }] of cases.entries()) {
    const theirs = { ...experience(box.takeEvents(tag)), ...clientsVerdict(session, tag) };
    await t.test(title, () => {
      if (!STRICTER[id]?.includes(title)) return assert.deepEqual(ours[n], theirs);
      assert.equal(theirs.call, "answered");
      assert.deepEqual(ours[n], { ...theirs, call: "refused" });
    });
  }
}
