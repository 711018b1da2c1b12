// The memory of TRILIGHT_DESKTOP in the tray, beside that of TRILIGHT_EMPTY_APP in the same state.
// The two run at once, on a desktop each, so that the pages of shared libraries count alike for both.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { App } from "../window/kit/app.js";
import { Desktop } from "../window/kit/desktop.js";
import { until } from "../window/kit/wait.js";

const SERVERS = 50;
const MOST_EXTRA_MIB = 20;
const SETTLE_MS = 20_000;

/** A process and all that descend from it, each with its proportional set size. */
function family(pid) {
  const table = execFileSync("ps", ["-e", "-o", "pid=,ppid=,comm="], { encoding: "utf8" });
  const rows = table.split("\n").map((line) => line.trim().split(/\s+/));
  const below = (row) => [row, ...rows.filter(([, parent]) => parent === row[0]).flatMap(below)];
  return below(rows.find(([id]) => id === `${pid}`)).map(([id, , name]) => {
    const [, kib] = readFileSync(`/proc/${id}/smaps_rollup`, "utf8").match(/^Pss: +(\d+)/m);
    return { name, mib: kib / 1024 };
  });
}

const total = (processes) => processes.reduce((sum, { mib }) => sum + mib, 0);
const hasWebView = ({ pid }) => family(pid).some(({ name }) => name.startsWith("WebKitWebProc"));

async function compare(state, ours, empty) {
  await sleep(SETTLE_MS);
  const families = await until("a reading", () => [family(ours.pid), family(empty.pid)]);
  const extra = total(families[0]) - total(families[1]);
  console.log(`${state}: ${extra.toFixed(1)} MiB more than the empty app (at most ${MOST_EXTRA_MIB})`);
  for (const processes of families) {
    const parts = processes.map(({ name, mib }) => `${name} ${mib.toFixed(1)}`).join(" + ");
    console.log(`  ${total(processes).toFixed(1)} MiB = ${parts}`);
  }
  if (extra > MOST_EXTRA_MIB) process.exitCode = 1;
}

async function openAndClose({ desktop, child, title }) {
  await desktop.bus.choose(/^Open/);
  await desktop.window(title);
  await until("the web view", () => hasWebView(child));
  await sleep(SETTLE_MS);
  await desktop.close(title);
  await until("the web view to go", () => !hasWebView(child));
}

/** Starts monitoring in the window as a user does, and quits. The next start is then like one at login. */
async function consent(desktop) {
  desktop.write(".claude.json", { mcpServers: { first: desktop.scripted("first") } });
  await (await App.open(desktop)).click("Start monitoring");
  await desktop.bus.item(/^Pause/);
  await desktop.bus.choose(/^Quit/);
  await until("the window to go", async () => !(await desktop.findWindow("Trilight")));
}

const [desktop, other] = [await Desktop.start(), await Desktop.start()];
try {
  await consent(desktop);
  const names = [...Array(SERVERS).keys()].map((index) => `server-${index}`);
  desktop.write(".claude.json", {
    mcpServers: Object.fromEntries(names.map((name) => [name, desktop.scripted(name)])),
  });
  const ours = desktop.spawn(process.env.TRILIGHT_DESKTOP, ["--hidden"]);
  const empty = other.spawn(process.env.TRILIGHT_EMPTY_APP);
  await desktop.bus.choose(/^Probe/);
  await desktop.bus.item(new RegExp(`^All ${SERVERS} servers proven`));
  await other.bus.item(/^Open/);
  await compare("Started in the tray", ours, empty);

  await Promise.all([
    openAndClose({ desktop, child: ours, title: "Trilight" }),
    openAndClose({ desktop: other, child: empty, title: "Empty" }),
  ]);
  await compare("After the window is closed", ours, empty);
} finally {
  await Promise.all([desktop.stop(), other.stop()]);
}
