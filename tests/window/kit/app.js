// The real program, driven through WebKit's WebDriver as a user would drive it.
import axe from "axe-core";
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join, resolve } from "node:path";
import { By, Capabilities, Key, WebDriver } from "selenium-webdriver";
import { Executor, HttpClient } from "selenium-webdriver/http/index.js";
import { until } from "./wait.js";

const ROOT = join(import.meta.dirname, "../../..");

function build() {
  execFileSync("cargo", ["build", "--quiet"], { cwd: ROOT, stdio: "inherit" });
  return resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target", "debug/trilight-desktop");
}

export const PROGRAM = process.env.TRILIGHT_DESKTOP ?? build();

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export class App {
  static async open(desktop, args = []) {
    const port = await freePort();
    const env = { TAURI_WEBVIEW_AUTOMATION: "true" };
    desktop
      .spawn("WebKitWebDriver", [`--port=${port}`], { env, stdio: ["ignore", "ignore", "pipe"] })
      .stderr.pipe(process.stderr);
    const address = `http://127.0.0.1:${port}`;
    await until("WebKitWebDriver", () => fetch(`${address}/status`));
    const capabilities = new Capabilities({ "webkitgtk:browserOptions": { binary: PROGRAM, args } });
    const driver = WebDriver.createSession(new Executor(new HttpClient(address)), capabilities);
    await driver.getSession();
    return Object.assign(new App(), { desktop, driver });
  }

  evaluate(script, ...args) {
    return this.driver.executeScript(script, ...args);
  }

  /** The visible element that matches `selector` and whose text or label starts with `name`. A dialog hides the rest. */
  find(selector, name = "") {
    const search = (selector, name) =>
      [...([...document.querySelectorAll("dialog[open]")].at(-1) ?? document).querySelectorAll(selector)].find(
        (each) =>
          each.getClientRects().length > 0 &&
          !each.disabled &&
          (each.ariaLabel ?? (each.labels?.[0] ?? each).textContent).trim().startsWith(name),
      );
    return until(`${selector} "${name}"`, () => this.evaluate(search, selector, name));
  }

  async click(name, selector = "button, summary, input") {
    await until(`a click on "${name}"`, async () => {
      const element = await this.find(selector, name);
      await this.evaluate((element) => element.scrollIntoView({ block: "center" }), element);
      await element.click();
      return true;
    });
  }

  /** A dialog that changes its height moves its buttons, so one click may miss. */
  async closeDialog(label = "Close") {
    await this.find("button", label);
    await until("the dialog to close", async () => {
      if ((await this.texts("dialog[open]")).length === 0) return true;
      await (await this.find("button", label)).click();
    });
  }

  async type(label, ...keys) {
    await (await this.find("input, textarea", label)).sendKeys(...keys);
  }

  /** Replaces the number in a field, and leaves the field. */
  retype(label, number) {
    return this.type(label, Key.END, Key.BACK_SPACE.repeat(5), number, Key.TAB);
  }

  async pick(label, value) {
    const select = await this.find("select", label);
    await select.findElement(By.css(`option[value="${value}"]`)).click();
  }

  /** Rows move as results come in, so one click may miss. */
  async select(server) {
    await until(`"${server}" to be selected`, async () => {
      await this.click(server, '[role="option"]');
      return (await (await this.find('[role="option"]', server)).getAttribute("aria-selected")) === "true";
    });
  }

  texts(selector) {
    return this.evaluate(
      (selector) => [...document.querySelectorAll(selector)].map((each) => each.innerText),
      selector,
    );
  }

  /** The bundle's report, once the preview has drawn it: its text, and how many elements match `selector`. */
  report(selector = "section") {
    const read = (selector) => {
      const page = document.querySelector("iframe").contentDocument;
      const isStyled = page.defaultView.getComputedStyle(page.body).maxWidth !== "none";
      return isStyled && { text: page.body.innerText, matches: page.querySelectorAll(selector).length };
    };
    return until("the report", () => this.evaluate(read, selector));
  }

  async sees(pattern, selector = "body") {
    await until(pattern, async () => {
      const text = (await this.texts(selector)).join("\n");
      assert.ok(pattern instanceof RegExp ? pattern.test(text) : text.includes(pattern), text);
      return true;
    });
  }

  /** Waits until a server's row shows these three lights. */
  async lights(server, ...expected) {
    await until(`the lights of ${server}`, async () => {
      const row = await this.find('[role="option"]', server);
      const read = (row) => [...row.querySelectorAll(".lights [data-state]")].map((light) => light.dataset.state);
      assert.deepEqual(await this.evaluate(read, row), expected, await row.getText());
      return true;
    });
  }

  /** Waits until nothing is being probed or loaded. */
  async idle() {
    const busy = () =>
      /probing|検査中/.test(document.querySelector("header").innerText) ||
      !!document.querySelector('[data-state="running"], [aria-busy="true"]');
    await until("the window to be idle", async () => !(await this.evaluate(busy)));
  }

  async resize(width, height) {
    await this.desktop.run("xdotool", "windowsize", await this.desktop.window("Trilight"), `${width}`, `${height}`);
    await until("the new size", async () => (await this.evaluate(() => window.innerWidth)) === width);
  }

  /** Checks the view with axe-core, for missing messages and for overflow. With TRILIGHT_SCREENSHOTS set, also saves it there. */
  async audit(name) {
    const folder = process.env.TRILIGHT_SCREENSHOTS;
    if (folder) {
      mkdirSync(folder, { recursive: true });
      // WebKit takes the picture at its next paint, which a still page may not have for a minute.
      await this.evaluate(() => void document.body.animate({ opacity: [1, 0.9999] }, 1000));
      writeFileSync(join(folder, `${name}.png`), await this.driver.takeScreenshot(), "base64");
    }
    if (await this.evaluate(() => !window.axe)) await this.evaluate(axe.source);
    await this.driver.manage().setTimeouts({ script: 120_000 });
    const faults = await this.evaluate(async () => {
      const { violations } = await window.axe.run({ preload: false, iframes: false });
      const panes = [...document.querySelectorAll("body, header, main, nav, dialog, dialog > *")];
      const unworded =
        document.body.innerText.match(/\b(window|desktop|basis|origin)-[a-z.-]+(?=\s|$)|\{\$\w+\}/g) ?? [];
      return [
        ...unworded.map((id) => `no message: ${id}`),
        ...violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
        ...panes.filter((pane) => pane.scrollWidth > pane.clientWidth + 1).map((pane) => `overflow: ${pane.tagName}`),
      ];
    });
    assert.deepEqual(faults, [], name);
  }
}
