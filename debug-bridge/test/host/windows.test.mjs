// What the user sees and sets: the status bar, a second window, the token and workspace trust.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { answers, connect, eventually } from "../support/agent.mjs";
import { Host, PATIENCE_SECONDS } from "./host.mjs";

async function startHost(t, options) {
  const host = new Host();
  t.after(() => host.stop());
  await host.start(options);
  return host;
}

test("a second window waits for the port, takes it over, and follows the settings", async (t) => {
  const host = await startHost(t);
  const first = await host.openWindow();
  await first.listening();
  const agent = await connect(t, host.url, { timeoutSeconds: PATIENCE_SECONDS });

  const workspace = join(host.home, "two.code-workspace");
  const shared = {
    name: "Shared",
    type: "node",
    request: "launch",
    program: join(host.workspace, "sum.js"),
    stopOnEntry: true,
  };
  writeFileSync(
    workspace,
    JSON.stringify({
      folders: [{ name: "second", path: host.workspace }],
      launch: { configurations: [shared] },
    }),
  );
  const second = await host.openWindow({ workspace });
  await second.item("Debug Bridge: port taken").waitFor();
  assert.equal((await agent.status()).folders[0].name, "作業 folder");

  await first.close();
  await second.listening();
  const { folders, configurations } = await agent.status();
  assert.equal(folders[0].name, "second");
  assert.deepEqual(
    configurations.map(({ name }) => name),
    ["Sum", "Forever", "Both", "Shared"],
  );
  assert.equal(await agent.ok("start_debug", { configName: "Shared" }), "Debug session started.");
  await agent.ok("stop_debug");

  host.configure({ "debugBridge.token": "open-sesame" });
  const refused = () =>
    fetch(host.url).then(
      ({ status }) => status === 401,
      () => false,
    );
  await eventually("the token to be required", refused, PATIENCE_SECONDS);
  await second.item(`Debug Bridge: ${host.port}`).click();
  await second.page.getByText("It holds your token").first().waitFor({ state: "attached" });
  const copied = JSON.parse(await second.page.evaluate("navigator.clipboard.readText()"));
  const { url, headers } = copied.mcpServers["vscode-debug"];
  assert.equal(url, host.url);
  assert.deepEqual((await (await connect(t, url, { headers })).status()).sessions, []);

  await second.close();
  await eventually("the port to close", async () => !(await answers(host.url)), PATIENCE_SECONDS);
});

test("a window that is lost without closing gives up the port", async (t) => {
  const host = await startHost(t);
  const window = await host.openWindow();
  await window.listening();
  await window.crash();
  assert.equal(await answers(host.url), true, "its extensions outlive it");
  await eventually("the port to close", async () => !(await answers(host.url)), PATIENCE_SECONDS);
});

test("an untrusted workspace is served only once trusted, even if the extension is forced on", async (t) => {
  const settings = {
    "extensions.supportUntrustedWorkspaces": { "trilight.debug-bridge": { supported: true } },
    "security.workspace.trust.startupPrompt": "never",
  };
  const host = await startHost(t, { trusted: false, settings });
  const window = await host.openWindow();
  await window.item("Debug Bridge: off").waitFor();
  assert.equal(await answers(host.url), false);

  await window.item("Restricted Mode").click();
  await window.page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await window.listening();
  assert.equal(await answers(host.url), true);
});
