// Every view passes axe-core and fits, in both themes, in both languages and in the smallest window.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FluentBundle, FluentResource } from "@fluent/bundle";
import { Key } from "selenium-webdriver";
import { App, monitoring, PROGRAM, scratchDesktop, tool, transcribedCall } from "./kit/index.js";

const SAMPLE_FLAG = "--sample-server";
const DAY_MS = 86_400_000;
const TABS = ["tools", "evidence", "launch", "changes", "checklist", "schedule", "timing"];

function wordsIn(language) {
  const bundle = new FluentBundle(language);
  const folder = join(import.meta.dirname, "../../src-tauri/engine/locales", language);
  for (const file of readdirSync(folder))
    bundle.addResource(new FluentResource(readFileSync(join(folder, file), "utf8")));
  return (id, attribute) => {
    const message = bundle.getMessage(`window-${id}`) ?? bundle.getMessage(id);
    return bundle.formatPattern(attribute ? message.attributes[attribute] : message.value);
  };
}

/** A server in each state, over three clients, and a file that its client rejects. */
function furnish(desktop) {
  const notes = desktop.scripted("notes");
  const query = {
    type: "object",
    properties: { account: { type: "string", description: "Whose" } },
    required: ["account"],
  };
  const mcpServers = {
    notes,
    gemini: { ...desktop.scripted("gemini", { answer: { run: "inner-cli" } }), env: { API_KEY: "k".repeat(39) } },
    search: desktop.scripted("search", { answer: { text: "429 Too Many Requests", isError: true } }),
    billing: desktop.scripted("billing", { tools: [tool("find_invoices", { inputSchema: query })] }),
    github: { command: "github-server", args: notes.args },
    [`a-very-long-name-${"that-goes-on-".repeat(8)}`]: desktop.scripted("long"),
  };
  desktop.write(".local/bin/github-server", `#!/bin/sh\nexec '${notes.command}' "$@"\n`, 0o755);
  desktop.write(".claude.json", { mcpServers });
  desktop.write(".cursor/mcp.json", { mcpServers: { notes } });
  desktop.write(".config/Claude/claude_desktop_config.json", '{\n  "mcpServers": {},\n}\n');
}

/** In place of those, servers that wait for the user: for a yes, a sign-in or an approval. */
async function refurnish(desktop) {
  const mcpServers = {
    shop: desktop.scripted("shop", { tools: [tool("list_orders"), tool("whoami")] }),
    tracker: { type: "http", url: `${await desktop.guarded("tracker")}/mcp` },
    printer: desktop.scripted("printer", { tools: [tool("print"), tool("cancel")] }),
    bridge: desktop.scripted("bridge", {
      tools: ["start_debug", "execute_command", "stop_debug"].map((name) => tool(name)),
      answer: { text: "No active debug session.", isError: true },
    }),
  };
  const calls = [
    transcribedCall("printer", "print", 40 * DAY_MS, '{"job":1}'),
    transcribedCall("printer", "print", 0, "spawn lpr ENOENT"),
  ];
  desktop.write(".claude/projects/-printer/s.jsonl", calls.join(""));
  desktop.write("site/.mcp.json", { mcpServers: { preview: desktop.scripted("preview") } });
  desktop.write(".claude.json", { mcpServers, projects: { [join(desktop.home, "site")]: {} } });
  desktop.write(".config/Claude/claude_desktop_config.json", {});
}

// Each theme meets each language and each size, and each language meets each size.
const LOOKS = [
  ["light", "en", 1180, 760],
  ["dark", "en", 800, 560],
  ["light", "ja", 800, 560],
  ["dark", "ja", 1180, 760],
];

for (const [theme, language, width, height] of LOOKS) {
  test(`every view: ${theme}, ${language}, ${width} by ${height}`, async (t) => {
    const desktop = await scratchDesktop(t, { env: { GTK_THEME: `Adwaita:${theme}`, TRILIGHT_LANG: language } });
    const [app, say] = [await App.open(desktop), wordsIn(language)];
    const audit = async (view) => {
      await app.idle();
      await app.audit(`${theme}-${language}-${width}-${view}`);
    };
    const dialog = async (name, ready) => {
      await app.click(say(name));
      await ready();
      await audit(name);
      await app.closeDialog(say("close"));
    };
    await app.resize(width, height);
    assert.equal(await app.evaluate(() => matchMedia("(prefers-color-scheme: dark)").matches), theme === "dark");

    await app.find("button", say("add-project"));
    await audit("empty");
    furnish(desktop);
    await app.sees("claude_desktop_config.json", "main");
    await app.find("button", say("start"));
    await audit("welcome");
    await app.click(say("start"));
    await app.lights("gemini", "pass", "pass", "fail");
    await app.lights("billing", "pass", "pass", "unproven");
    await app.lights("notes", "pass", "pass", "pass");
    await app.select("gemini");
    await app.find('[role="slider"]');
    await audit("dashboard");
    for (const tab of TABS) {
      await app.click(say("tab", tab), '[role="tab"]');
      await audit(tab);
    }
    await app.select("a-very-long-name");
    await audit("long-name");
    await app.select("notes");
    await audit("two-clients");
    await app.select("github");
    await dialog("review-fix", () => app.find("button", say("apply")));
    await app.click(say("review-fix"));
    await app.click(say("apply"));
    await app.find("button", say("review-undo"));
    await audit("applied");
    await dialog("review-undo", () => app.find("button.primary", say("undo")));
    await app.select("billing");
    await dialog("choose-call", () => app.pick(say("tool"), "find_invoices"));
    await dialog("export-bundle", () => app.report());
    await dialog("settings", () => app.find("input", "Cursor"));
    await app.click("", "nav button");
    await app.find("button", say("review-fix"));
    await audit("faulty-file");

    await refurnish(desktop);
    await app.lights("shop", "pass", "pass", "unproven");
    await app.select("shop");
    await app.find("button", say("prove-review"));
    await audit("offer");
    await dialog("prove-review", () => app.find("select"));
    await app.select("tracker");
    await app.find("button", say("sign-in"));
    await audit("sign-in");
    await app.select("preview");
    await app.find("button", say("approve"));
    await audit("approval");
    await app.select("bridge");
    await dialog("deep-title", () => app.find("ol"));
    await dialog("usage", async () => {
      await app.click(say("transcripts"));
      await app.find("summary");
    });
    await app.select("printer");
    await app.click(say("real-calls", "failures"));
    await audit("real-calls");
    desktop.scripted("shop", { tools: [tool("list_orders", { description: "Lists orders" })] });
    await app.select("shop");
    await app.click(say("probe-now"));
    await app.find("button", say("accept-tools"));
    await audit("changed-tools");
  });
}

test("200 servers can be filtered, grouped and walked with the keyboard", async (t) => {
  const desktop = await scratchDesktop(t);
  const names = Array.from({ length: 200 }, (_, index) => `server-${String(index).padStart(3, "0")}`);
  const entry = (name, index) => ({ command: index % 40 ? PROGRAM : "absent", args: [SAMPLE_FLAG, "notes", name] });
  const app = await monitoring(desktop, Object.fromEntries(names.map((name, index) => [name, entry(name, index)])));
  await app.click("Probe all");
  await app.sees(/5 servers broken\s+195 proven/, "header");
  await app.idle();
  await app.audit("many");

  const list = await app.find('[role="listbox"]');
  await list.sendKeys(Key.ARROW_DOWN);
  await app.sees("server-040", "main h2");
  await list.sendKeys(Key.END);
  await app.sees("server-199", "main h2");
  await list.sendKeys("/");
  await app.driver.switchTo().activeElement().sendKeys("12 broken", Key.ENTER);
  await app.sees("server-120", "main h2");
  assert.equal((await app.texts('[role="option"]')).length, 1);
  await app.pick("Group by", "client");
  await app.find('[role="group"]', "Claude Code");
  await app.type("Filter", "zzz");
  await app.sees("No server matches");

  await (await app.find('[role="slider"]')).sendKeys(Key.HOME);
  await app.sees(/No handshake\s+Failed after \d+ ms\s+Limit 30 s/, "main");
});
