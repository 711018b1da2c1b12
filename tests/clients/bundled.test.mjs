// Servers that come with a plugin or an extension: Trilight starts the same ones as the real client, in the same way.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";

import { Scratch } from "./scratch.mjs";

const entry = ([command, ...args], more) => ({ command, args, ...more });

/** `run` has the real client start its servers. Only the first of `names` should be among them. */
function assertSameStarts(box, id, names, run) {
  const starts = () => names.map((name) => box.takeStart(name)).map((start) => start && [start.cwd, start.args]);
  box.trilight("check", "--client", id);
  const ours = starts();
  run();
  assert.deepEqual(ours, starts());
  assert.deepEqual(
    names.filter((_, n) => ours[n]),
    names.slice(0, 1),
  );
}

test("codex: the highest version of each enabled plugin", (t) => {
  const box = new Scratch(t);
  const plugins = { highest: "shop/1.10.0", older: "shop/1.9.0", off: "off/1.0.0" };
  for (const [name, folder] of Object.entries(plugins)) {
    const [plugin, version] = folder.split("/");
    const root = `home/.codex/plugins/cache/market/${folder}`;
    box.write(`${root}/.codex-plugin/plugin.json`, { name: plugin, version, mcpServers: "./servers.json" });
    box.write(`${root}/servers.json`, { mcpServers: { [plugin]: entry(box.recorder(name), { cwd: "." }) } });
  }
  box.write(
    "home/.codex/config.toml",
    '[plugins."shop@market"]\nenabled = true\n[plugins."off@market"]\nenabled = false',
  );
  assertSameStarts(box, "codex", Object.keys(plugins), () =>
    box.session("codex", { tool: "get_status", allow: false, servers: [] }),
  );
});

test("gemini: a linked extension", (t) => {
  const box = new Scratch(t);
  const mcpServers = { shop: entry(box.recorder("linked", "${extensionPath}")) };
  const source = path.dirname(
    box.write("source/gemini-extension.json", { name: "shop", version: "1.0.0", mcpServers }),
  );
  box.write("home/.gemini/extensions/shop/.gemini-extension-install.json", { type: "link", source });
  assertSameStarts(box, "gemini", ["linked"], () => box.client("gemini", "mcp", "list"));
});

test("copilot-cli: a plugin that it has installed", (t) => {
  const box = new Scratch(t);
  Object.assign(box.env, { COPILOT_OFFLINE: "true", COPILOT_AUTO_UPDATE: "false" });
  box.write("source/.mcp.json", { mcpServers: { shop: entry(box.recorder("installed", "${PLUGIN_ROOT}")) } });
  const source = path.dirname(box.write("source/plugin.json", { name: "shop", version: "1.0.0" }));
  assert.equal(box.client("copilot-cli", "plugin", "install", source).status, 0);
  assertSameStarts(box, "copilot-cli", ["installed"], () =>
    box.session("copilot-cli", { tool: "get_status", servers: [] }),
  );
});
