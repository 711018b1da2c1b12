// Trilight beside the real Claude Code, Gemini CLI, opencode and Codex. Run by .ci/parts/real-clients.
import assert from "node:assert/strict";
import { test } from "node:test";

import { Scratch } from "./scratch.mjs";

const usual = ([command, ...args], { env, cwd } = {}) => ({ command, args, env, cwd });
const CLIENTS = {
  "claude-code": { user: "home/.claude.json", project: "shop/.mcp.json", root: "mcpServers", entry: usual },
  gemini: {
    user: "home/.gemini/settings.json",
    project: "shop/.gemini/settings.json",
    root: "mcpServers",
    entry: usual,
  },
  opencode: {
    user: "home/.config/opencode/opencode.json",
    project: "shop/opencode.json",
    root: "mcp",
    entry: (command, { env, cwd } = {}) => ({ type: "local", command, environment: env, cwd }),
  },
};

const REFERENCES = [
  ...["${T_ZONE}", "$T_ZONE", "${env:T_ZONE}", "{env:T_ZONE}", "%T_ZONE%", "${T_ZONE:-us}", "${T_EMPTY:-us}"],
  ...["${T_NONE}", "$T_NONE", "{env:T_NONE}", "${T_NONE:-us}", "${T_API_TOKEN}", "${T_SETTING}", "${T_DOTENV}", "~/x"],
];
const INHERITED = {
  T_ZONE: "eu",
  T_EMPTY: "",
  T_API_TOKEN: "t0ps3cr3t",
  T_ADDRESS: "https://me:pw@db.example.test",
  T_OVERRIDDEN: "outer",
  DATABASE_URL: "sqlite:x",
  OTEL_SERVICE_NAME: "shop",
};
const WATCHED =
  /^(T_|OTEL_|DATABASE_URL|PYTHONPATH|CLAUDECODE|CLAUDE_PROJECT_DIR|GEMINI_CLI$|OPENCODE$|AGENT$|HOME$|PATH$)/;

/** The content of a file of this client's that holds these servers. */
function config(box, id, servers, place = "user") {
  return { ...(id === "claude-code" && place === "user" ? box.trusted : {}), [CLIENTS[id].root]: servers };
}

/** opencode keeps no record of trusted folders, so Trilight starts the user's servers in the home folder alone. */
function forUsersServers(t, id) {
  const box = new Scratch(t);
  if (id === "opencode") box.cwd = box.env.HOME;
  return box;
}

/** How the client, and then Trilight, started each of these servers. */
function bothWays(box, id, names) {
  const starts = () =>
    names.map((name) => {
      const start = box.takeStart(name);
      const env = Object.entries(start?.env ?? {}).filter(([variable]) => WATCHED.test(variable));
      return start && { args: start.args, cwd: start.cwd, env: Object.fromEntries(env) };
    });
  // Trilight goes first, since a client may rewrite a file that it rejects.
  const report = box.trilight("check", "--client", id);
  const ours = starts();
  box.client(id, "mcp", "list");
  return { ours, theirs: starts(), report };
}

for (const [id, { user, project, entry }] of Object.entries(CLIENTS)) {
  test(`${id}: arguments, folder and variables agree`, (t) => {
    const box = forUsersServers(t, id);
    Object.assign(box.env, INHERITED);
    box.write("home/.claude/settings.json", { env: { T_SETTING: "set" } });
    box.write("home/.gemini/.env", "T_DOTENV=dot\nT_ZONE=ignored\n");
    const env = Object.fromEntries(REFERENCES.map((text, n) => [`T_${n}`, `<${text}>`]));
    const servers = {
      plain: entry(box.recorder("plain", "two words", "", "a&b;$(x)", "日本語")),
      full: entry(box.recorder("full", ...REFERENCES), {
        env: { ...env, T_OVERRIDDEN: "inner", PYTHONPATH: "lib" },
        cwd: "sub",
      }),
    };
    box.write(user, config(box, id, servers));
    const { ours, theirs } = bothWays(box, id, Object.keys(servers));
    assert.ok(theirs.every(Boolean), "the client started both servers");
    assert.deepEqual(ours, theirs);
  });

  test(`${id}: a project's entry and the user's clash in the same way`, (t) => {
    const box = new Scratch(t);
    box.write(user, config(box, id, { s: entry(box.recorder("user"), { env: { T_USER: "1" } }) }));
    box.write(project, config(box, id, { s: entry(box.recorder("project"), { env: { T_PROJECT: "1" } }) }, "project"));
    box.write("shop/.claude/settings.local.json", { enabledMcpjsonServers: ["s"] });
    const { servers } = box.trilight("list", "--client", id);
    box.run([
      process.env.TRILIGHT_BIN,
      "approve",
      servers.find(({ scope }) => scope === "project").id,
      "--project",
      ".",
    ]);
    const { ours, theirs } = bothWays(box, id, ["project"]);
    assert.ok(theirs[0], "the client started the project's server");
    assert.deepEqual(ours, theirs);
  });

  const text = (value) => JSON.stringify(value, null, 2);
  const withNeighbour = (bad) => (file) => text({ ...file, [CLIENTS[id].root]: { ...file[CLIENTS[id].root], bad } });
  const SAVED_AS = {
    "CRLF and tabs": (file) => text(file).replaceAll("\n", "\r\n").replaceAll("  ", "\t"),
    "a BOM": (file) => `\ufeff${text(file)}`,
    "UTF-16": (file) => Buffer.from(`\ufeff${text(file)}`, "utf16le"),
    "a comment": (file) => `// mine\n${text(file)}`,
    "a trailing comma": (file) => text(file).replace(/\n}$/, ",\n}"),
    "smart quotes": (file) => text(file).replace('"s"', "“s”"),
    "a full-width space": (file) => text(file).replace('"s"', '\u3000"s"'),
    "a duplicate key": (file) => text(file).replace('"s"', '"s": { "type": "x" }, "s"'),
    "half of it": (file) => text(file).slice(0, -8),
    "a wrong root key": (file) => text(file).replace(`"${CLIENTS[id].root}"`, '"servers"'),
    "a number in env": (file) => text(file).replace('"8080"', "8080"),
    "a number in args": (file) => text(file).replace('"42"', "42"),
    "a foreign switch": (file) => text(file).replace('"command"', '"disabled": true, "command"'),
    "an invalid neighbour": withNeighbour({ url: "http://127.0.0.1:9/mcp", args: [] }),
  };
  for (const [form, save] of Object.entries(SAVED_AS)) {
    test(`${id}: a file with ${form} has the same fate`, (t) => {
      const box = forUsersServers(t, id);
      box.write(user, save(config(box, id, { s: entry(box.recorder("s", "42"), { env: { T_PORT: "8080" } }) })));
      const { ours, theirs, report } = bothWays(box, id, ["s"]);
      assert.deepEqual(ours, theirs);
      const { findings } = report.servers.find(({ name }) => name === "s");
      assert.ok(theirs[0] || findings.length > 0, "Trilight gives a reason");
    });
  }
}

const URL = "http://127.0.0.1:9/mcp";
const ADD = {
  "claude-code": (line) => [
    ["s", "--scope", "user", "-e", "T_MODE=a b", "--", ...line],
    ["web", URL, "--transport", "http", "--header", "X-Zone: eu"],
  ],
  gemini: (line) => [
    ["--scope", "user", "-e", "T_MODE=a b", "s", ...line],
    ["--transport", "http", "web", URL],
  ],
  codex: (line) => [
    ["s", "--env", "T_MODE=a b", "--", ...line],
    ["web", "--url", URL],
  ],
  opencode: (line) => [
    ["s", "--env", "T_MODE=a b", "--", ...line],
    ["web", "--url", URL],
  ],
};
for (const [id, commands] of Object.entries(ADD)) {
  test(`${id}: what its own \`mcp add\` writes is read correctly`, (t) => {
    const box = new Scratch(t);
    for (const args of commands(box.recorder("s", "C:\\tools\\日本語", 'say "hi"'))) {
      const { status, stderr } = box.client(id, "mcp", "add", ...args);
      assert.equal(status, 0, stderr);
    }
    const { servers, files } = box.trilight("list", "--client", id);
    assert.deepEqual(Object.fromEntries(servers.map(({ name, transport }) => [name, transport])), {
      s: "stdio",
      web: "http",
    });
    assert.deepEqual(
      [...servers, ...files].flatMap(({ findings }) => findings),
      [],
    );
    box.trilight("check", "s", "--client", id);
    const { args, env } = box.takeStart("s");
    assert.deepEqual([args, env.T_MODE], [["C:\\tools\\日本語", 'say "hi"'], "a b"]);
  });
}
