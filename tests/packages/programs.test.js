// The installed programs named by TRILIGHT_BIN and TRILIGHT_DESKTOP do the main job.
import assert from "node:assert/strict";
import { test } from "node:test";
import { monitoring, scratchDesktop, until } from "../window/kit/index.js";
import { BROKEN, EXPECTED_LIGHTS, lightsIn } from "./servers.js";

const servers = (desktop) => ({ healthy: desktop.scripted("healthy"), broken: desktop.scripted("broken", BROKEN) });

test("the command line gives the right lights", async (t) => {
  const desktop = await scratchDesktop(t);
  desktop.write(".claude.json", { mcpServers: servers(desktop) });
  await assert.rejects(desktop.run(process.env.TRILIGHT_BIN, "check", "--json"), ({ code, stdout }) => {
    assert.deepEqual(lightsIn(stdout), EXPECTED_LIGHTS);
    return code === 1;
  });
});

test("the window and the tray show them", async (t) => {
  const desktop = await scratchDesktop(t);
  const app = await monitoring(desktop, servers(desktop));
  for (const [name, lights] of Object.entries(EXPECTED_LIGHTS)) await app.lights(name, ...lights);
  await app.select("broken");
  await app.sees("cannot start absent-inner-program", "main");
  await until("the tray's icon", async () => (await desktop.bus.icon()) === "broken");
});
