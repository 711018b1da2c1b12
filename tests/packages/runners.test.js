// `npx` and `uvx` run the packages in TRILIGHT_PACKAGES, offline and outside the checkout.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { BROKEN, EXPECTED_LIGHTS, lightsIn } from "./servers.js";

const { TRILIGHT_PACKAGES, UVX } = process.env;
const SERVER = fileURLToPath(new URL("../fixtures/scripted-server.cjs", import.meta.url));

const packages = fs.readdirSync(TRILIGHT_PACKAGES).map((name) => path.join(TRILIGHT_PACKAGES, name));
const tarballs = packages.filter((file) => file.endsWith(".tgz"));
const launcher = tarballs.find((file) => /trilight-\d[^/]*$/.test(file));
const wheel = packages.find((file) => file.endsWith(".whl"));

const npx = (files) => ["npx", "--offline", "--yes", ...files.flatMap((file) => ["--package", file]), "trilight"];
const RUNNERS = { npx: npx(tarballs), uvx: [UVX, "--offline", "--from", wheel, "trilight"] };

function scratchHome(t) {
  const home = fs.mkdtempSync(path.join(os.tmpdir(), "trilight-runners-"));
  t.after(() => fs.rmSync(home, { recursive: true, force: true }));
  const PATH = `${path.dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`;
  const env = { HOME: home, PATH, TRILIGHT_SYSTEM_ROOT: path.join(home, "system") };
  const write = (name, content) => fs.writeFileSync(path.join(home, name), JSON.stringify(content));
  const scripted = (name, script) => {
    write(`${name}.json`, script);
    return { command: process.execPath, args: [SERVER, path.join(home, `${name}.json`)] };
  };
  write(".claude.json", { mcpServers: { healthy: scripted("healthy", {}), broken: scripted("broken", BROKEN) } });
  const run = ([program, ...args], input = "") => spawnSync(program, args, { cwd: home, env, input, encoding: "utf8" });
  const firstEvent = (name) => JSON.parse(fs.readFileSync(path.join(home, `${name}.jsonl`), "utf8").split("\n")[0]);
  return { PATH, run, firstEvent };
}

for (const [name, trilight] of Object.entries(RUNNERS)) {
  test(`${name} gives the right lights, and a server sees nothing of the runner`, (t) => {
    const home = scratchHome(t);
    const { status, stdout, stderr } = home.run([...trilight, "check", "--json"]);
    assert.equal(status, 1, stderr);
    assert.deepEqual(lightsIn(stdout), EXPECTED_LIGHTS);
    const { env } = home.firstEvent("healthy");
    assert.equal(env.PATH, home.PATH);
    assert.equal(env.npm_config_package, undefined);
  });

  test(`${name} passes stdin and stdout through to the MCP mode`, (t) => {
    const { stdout, stderr } = scratchHome(t).run([...trilight, "mcp"], '{"id": 1, "method": "tools/list"}\n');
    assert.ok(stdout, stderr);
    const names = JSON.parse(stdout).result.tools.map((tool) => tool.name);
    assert.deepEqual(names, ["status", "check", "explain"]);
  });
}

test("the launcher alone names the package that it lacks", (t) => {
  const { status, stderr } = scratchHome(t).run([...npx([launcher]), "--version"]);
  assert.equal(status, 2, stderr);
  assert.match(stderr, /@trilight\/linux-\w+ is not installed/);
});

test("no npm package has a script", () => {
  assert.equal(tarballs.length, 2);
  for (const file of tarballs) {
    const manifest = JSON.parse(execFileSync("tar", ["-xzOf", file, "package/package.json"]));
    assert.equal(manifest.scripts, undefined);
  }
});

test("each package with the program has the licences of what is linked in", () => {
  const native = tarballs.find((file) => file !== launcher);
  assert.match(String(execFileSync("tar", ["-tzf", native])), /LICENSE-THIRD-PARTY/);
  assert.match(String(execFileSync("python3", ["-m", "zipfile", "--list", wheel])), /LICENSE-THIRD-PARTY/);
});
