import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { monitoring, scratchDesktop, until } from "./kit/index.js";

/** GNOME Keyring, unlocked, on the scratch desktop's bus. */
async function startSecretService(desktop) {
  const args = ["--foreground", "--unlock", "--components=secrets"];
  desktop.spawn("gnome-keyring-daemon", args, { stdio: ["pipe", "ignore", "ignore"] }).stdin.end("scratch");
  const collections = ["/org/freedesktop/secrets", "org.freedesktop.DBus.Properties.Get"];
  const property = ["string:org.freedesktop.Secret.Service", "string:Collections"];
  const ask = ["--session", "--print-reply", "--dest=org.freedesktop.secrets", ...collections, ...property];
  await until("the login keyring", async () => (await desktop.run("dbus-send", ...ask)).includes("collection/login"));
}

test("a grey server is signed in to with one button, and its tokens stay in the keychain", async (t) => {
  const desktop = await scratchDesktop(t);
  await startSecretService(desktop);
  const origin = await desktop.guarded("tracker");
  desktop.write("../bin/xdg-open", '#!/bin/sh\necho "$1" > "$HOME/opened"\n', 0o755);
  const app = await monitoring(desktop, { tracker: { type: "http", url: `${origin}/mcp` } });
  const keychain = () => desktop.run("secret-tool", "search", "--all", "service", "Trilight");
  const refreshToken = () => desktop.events("tracker", "issued").at(-1).refresh_token;

  async function pressSignIn() {
    desktop.write("opened", "");
    await app.click("Sign in");
    await app.sees("Finish signing in in your browser", "main");
    return until("the browser", () => desktop.read("opened").trim());
  }

  await app.lights("tracker", "unproven", "skipped", "skipped");
  await app.select("tracker");
  assert.deepEqual(desktop.events("tracker", "register"), []);
  const abandoned = await pressSignIn();
  await app.audit("sign-in-waiting");
  await app.click("Cancel sign-in");
  await app.find("button", "Sign in");
  await assert.rejects(fetch(abandoned));

  const page = await fetch(await pressSignIn());
  assert.match(await page.text(), /Trilight is signed in/);
  await app.lights("tracker", "pass", "pass", "pass");
  await app.sees("These lights rest on Trilight's own sign-in", "main");
  await app.audit("signed-in");
  assert.ok((await keychain()).includes(refreshToken()));
  const entries = readdirSync(desktop.env.TRILIGHT_HOME, { recursive: true, withFileTypes: true });
  for (const { parentPath, name } of entries.filter((entry) => entry.isFile())) {
    assert.ok(!readFileSync(join(parentPath, name)).includes(refreshToken()), name);
  }

  await fetch(`${origin}/test/expire`);
  await app.click("Probe now");
  await until("the refresh", () => desktop.events("tracker", "issued").length === 2);
  await app.idle();
  await app.lights("tracker", "pass", "pass", "pass");
  assert.ok((await keychain()).includes(refreshToken()));

  await fetch(`${origin}/test/revoke`);
  await app.click("Probe now");
  await app.lights("tracker", "unproven", "skipped", "skipped");
  await app.sees("has lapsed", "main");
  await app.audit("sign-in-lapsed");
  await fetch(await pressSignIn());
  await app.lights("tracker", "pass", "pass", "pass");

  await app.click("Sign out");
  await app.lights("tracker", "unproven", "skipped", "skipped");
  assert.equal(desktop.events("tracker", "revoke")[0].token, refreshToken());
  assert.equal(await keychain(), "");
});
