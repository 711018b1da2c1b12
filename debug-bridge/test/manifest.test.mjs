import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { Endpoint, registrationOf } from "../src/server/endpoint.ts";

const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");
const found = (text, pattern) =>
  [...new Set([...text.matchAll(pattern)].map((match) => match[1]))].sort();
const settings = JSON.parse(read("package.json")).contributes.configuration.properties;

test("the default settings give the documented registration", () => {
  const endpoint = Endpoint.parse({
    port: settings["debugBridge.port"].default,
    token: settings["debugBridge.token"].default,
  });
  assert.deepEqual(JSON.parse(registrationOf(endpoint)), {
    mcpServers: { "vscode-debug": { type: "http", url: "http://127.0.0.1:6589/mcp" } },
  });
});

test("a malformed setting is refused, so that a bad token never means no token", () => {
  for (const bad of [
    { port: 0 },
    { port: 70000 },
    { port: "6589" },
    { token: 1234 },
    { token: "a b" },
  ]) {
    assert.equal(Endpoint.safeParse({ port: 6589, token: "", ...bad }).success, false);
  }
});

test("a workspace cannot clear the token", () => {
  assert.equal(settings["debugBridge.token"].scope, "machine");
});

test("the manifest's strings exist in English and Japanese", () => {
  for (const file of ["package.nls.json", "package.nls.ja.json"]) {
    assert.deepEqual(
      Object.keys(JSON.parse(read(file))).sort(),
      found(read("package.json"), /"%(\w+)%"/g),
    );
  }
});

test("every message has a Japanese text with the same placeholders", () => {
  const source = readdirSync(new URL("../src", import.meta.url), { recursive: true })
    .filter((file) => file.endsWith(".ts"))
    .map((file) => read(`src/${file}`))
    .join("");
  const japanese = JSON.parse(read("l10n/bundle.l10n.ja.json"));
  assert.deepEqual(Object.keys(japanese).sort(), found(source, /\bt\(\s*"([^"]+)"/g));
  for (const [english, text] of Object.entries(japanese)) {
    assert.deepEqual(found(text, /\{(\d)\}/g), found(english, /\{(\d)\}/g));
  }
});
