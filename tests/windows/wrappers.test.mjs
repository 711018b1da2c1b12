// Run by .ci/parts/windows-wrappers. Each CLI is a fake that echoes its arguments, behind the shims that npm's
// own code writes. MCP Inspector, a client that is not Trilight, shows how each server really behaves.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { onWindows, runInWine } from "../support/wine.js";

const { NODE_MODULES, TRILIGHT_EXE, WINEPATH } = process.env;
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "trilight-"));
after(() => fs.rmSync(scratch, { recursive: true }));

const nodeFolder = WINEPATH.slice(2).replaceAll("\\", "/");
const writeShims = createRequire(`${nodeFolder}/node_modules/npm/`)("cmd-shim");

const fakeCli = path.join(scratch, "npm", "cli.js");
fs.mkdirSync(path.dirname(fakeCli));
fs.writeFileSync(fakeCli, '#!/usr/bin/env node\nconsole.log("Usage: fake", JSON.stringify(process.argv.slice(2)));');
for (const name of ["claude", "codex", "gemini", "kubectl"]) await writeShims(fakeCli, path.join(scratch, "npm", name));

const SEARCH_PATH = `${onWindows(path.dirname(fakeCli))};${WINEPATH}`;

function program(name, command) {
  const folder = path.join(NODE_MODULES, name);
  const { bin } = JSON.parse(fs.readFileSync(path.join(folder, "package.json"), "utf8"));
  return onWindows(path.join(folder, command ? bin[command] : Object.values(bin)[0]));
}

function wine(...command) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => /^(WINE|PATH$)/.test(name)));
  Object.assign(env, {
    // Otherwise Gemini CLI would stop in this folder, and its wrappers would rightly be amber.
    GEMINI_CLI_TRUST_WORKSPACE: "true",
    HOME: scratch,
    LANG: "C.UTF-8",
    TRILIGHT_HOME: onWindows(path.join(scratch, "data")),
    TRILIGHT_SYSTEM_ROOT: onWindows(scratch),
    WINEPATH: SEARCH_PATH,
  });
  const { stdout, stderr } = runInWine(command, { env, cwd: scratch });
  assert.ok(stdout.startsWith("{"), `${command.join(" ")}: ${stdout}${stderr}`);
  return JSON.parse(stdout);
}

function register(entry, name = "mcp.json") {
  const file = path.join(scratch, name);
  fs.writeFileSync(file, JSON.stringify({ mcpServers: { s: entry } }));
  return onWindows(file);
}

function inspect(config, tool, ...more) {
  const inspector = program("@modelcontextprotocol/inspector", "mcp-inspector");
  const call = ["--method", "tools/call", "--tool-name", tool, ...more];
  const { isError = false, content } = wine("node", inspector, "--cli", "--config", config, "--server", "s", ...call);
  return { isError, text: content.map((block) => block.text).join("") };
}

function check(config, ...more) {
  const [server] = wine(TRILIGHT_EXE, "check", "--json", "--config", config, ...more).servers;
  return { ...server, lights: Object.values(server.layers).map((layer) => layer.state) };
}

for (const [name, tool, env] of [
  ["codex-mcp-server", "help", {}],
  ["gemini-mcp-tool", "Help", { GEMINI_MCP_BACKEND: "gemini" }],
]) {
  test(`${name} reaches a .cmd through a shell, and is green`, () => {
    const config = register({ command: "node", args: [program(name)], env });
    assert.match(inspect(config, tool).text, /Usage: fake/);
    const { lights, layers, findings } = check(config);
    assert.deepEqual([lights, layers.call.depth], [["pass", "pass", "pass"], "inner"], JSON.stringify(findings));
  });

  test(`${name} without its CLI is red, and no shim is blamed`, () => {
    const config = register({ command: "node", args: [program(name)], env: { ...env, PATH: WINEPATH } });
    assert.doesNotMatch(inspect(config, tool).text, /Usage: fake/);
    const { lights, findings } = check(config);
    assert.deepEqual([lights, findings[0].code], [["pass", "pass", "fail"], "inner-program-missing"]);
  });
}

test("trilight wrap starts the same .cmd, and keeps its arguments as text", () => {
  const config = register({ command: onWindows(TRILIGHT_EXE), args: ["wrap", "--", "gemini"] });
  assert.deepEqual(inspect(config, "version"), { isError: false, text: 'Usage: fake ["--version"]\n' });
  const args = JSON.stringify(['a "b" & echo c', "%PATH%", "設定"]);
  assert.equal(inspect(config, "run", "--tool-arg", `args=${args}`).text, `Usage: fake ${args}\n`);
  assert.deepEqual(check(config).lights, ["pass", "pass", "pass"]);
});

for (const [name, tool, args] of [
  ["@steipete/claude-code-mcp", "claude_code", { prompt: 'say "a b" & echo %PATH% 日本語の表' }],
  ["mcp-server-kubernetes", "list_api_resources", {}],
]) {
  test(`${name} cannot start a .cmd until fix gives it a stand-in, and keeps its tools`, () => {
    const config = register({ command: "node", args: [program(name)] });
    const written = () => fs.readFileSync(path.join(scratch, "mcp.json"), "utf8");
    const before = written();
    const red = check(config, "s", "--call", tool, "--args", JSON.stringify(args), "--save");
    assert.deepEqual([red.lights, red.findings[0].code], [["pass", "pass", "fail"], "windows-shim"]);

    const { repairs } = wine(TRILIGHT_EXE, "fix", "--yes", "--json", "--config", config);
    assert.deepEqual([repairs[0].kind, repairs[0].outcome.done], ["stand-in", true], JSON.stringify(repairs));
    const green = check(config);
    assert.deepEqual([green.lights, green.tools], [["pass", "pass", "pass"], red.tools]);

    // Inspector does not expand Claude Code's reference to the inherited PATH.
    const { s: mended } = JSON.parse(written()).mcpServers;
    const expanded = { ...mended, env: { PATH: mended.env.PATH.replace("${PATH}", SEARCH_PATH) } };
    const toolArgs = Object.entries(args).flatMap(([key, value]) => ["--tool-arg", `${key}=${value}`]);
    const { text } = inspect(register(expanded, "expanded.json"), tool, ...toolArgs);
    for (const wanted of ["Usage: fake", ...Object.values(args).map((value) => JSON.stringify(value))]) {
      assert.ok(text.includes(wanted), text);
    }

    wine(TRILIGHT_EXE, "undo", "--json", "--config", config);
    assert.equal(written(), before);
  });
}
