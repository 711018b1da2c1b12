import assert from "node:assert/strict";
import { test } from "node:test";
import { monitoring, scratchDesktop, tool } from "./kit/index.js";

const HOSTILE = `</text><img class="planted" src=x onerror="document.title='owned'"><script>document.title='owned'</script>`;

test("what a server or a config says stays text", async (t) => {
  const desktop = await scratchDesktop(t);
  const inputSchema = {
    type: "object",
    properties: { [HOSTILE]: { description: HOSTILE, enum: [HOSTILE] }, odd: { type: 7 } },
  };
  const annotations = { readOnlyHint: true, openWorldHint: false };
  const tools = [tool("get_status", { description: HOSTILE, inputSchema, annotations }), tool(HOSTILE)];
  const script = { tools, stderr: `${HOSTILE}\n`, answer: { text: `spawn x ENOENT ${HOSTILE}`, isError: true } };
  const entry = desktop.scripted("hostile", script);
  const app = await monitoring(desktop, { [HOSTILE]: { ...entry, args: [...entry.args, HOSTILE] } });
  const showsAsText = async (selector) => {
    await app.sees('<img class="planted"', selector);
    assert.deepEqual(await app.evaluate(() => [document.title, document.querySelector(".planted")]), [
      "Trilight",
      null,
    ]);
  };

  await t.test("in every view", async () => {
    await app.sees("spawn x ENOENT", "main pre");
    for (const selector of ['[role="option"]', "main h2", "main pre"]) await showsAsText(selector);
    for (const tab of ["Evidence", "Launch", "Tools"]) {
      await app.click(tab);
      await showsAsText('[role="tabpanel"]');
    }
    await app.click("Try… get_status");
    await app.click("Try it");
    for (const selector of ["dialog h2", "dialog label", "dialog pre"]) await showsAsText(selector);
    await app.closeDialog();
    await app.click("Export bundle");
    const { text, matches } = await app.report(".planted, script");
    assert.deepEqual([text.includes('<img class="planted"'), matches], [true, 0]);
    assert.equal(await (await app.find("iframe")).getAttribute("sandbox"), "allow-same-origin");
    await showsAsText("main");
  });

  await t.test("and the page could do little if it did not", async () => {
    const blocked = await app.evaluate(async () => {
      const blocked = [];
      document.addEventListener("securitypolicyviolation", (event) => blocked.push(event.effectiveDirective));
      document.head.append(Object.assign(document.createElement("script"), { text: "document.title = 'owned'" }));
      await fetch("data:,text").catch(() => {});
      while (blocked.length < 2) await new Promise((resolve) => setTimeout(resolve, 50));
      return blocked.sort();
    });
    assert.deepEqual(blocked, ["connect-src", "script-src-elem"]);

    for (const command of ["dialog|save", "notification|notify", "event|emit", "window|close"]) {
      const ask = (command) => window.__TAURI_INTERNALS__.invoke(`plugin:${command}`).catch(String);
      assert.match(await app.evaluate(ask, command), /not allowed/, command);
    }
  });
});
