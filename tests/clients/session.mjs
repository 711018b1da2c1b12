// Runs a real client beside the stand-in model, and prints what the model saw. `Scratch.session` starts it, in a
// network namespace of its own where the machine allows one.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";

import { DRIVERS } from "./drivers.mjs";
import { Model } from "./model.mjs";

const LONGEST_SESSION_MS = 480_000;

const { id, program, tool, input, allow, servers, flags, root, isOffline } = JSON.parse(process.argv[2]);

function write(name, text) {
  fs.writeFileSync(path.join(root, name), text);
  return path.join(root, name);
}

// A new namespace starts with its loopback down.
if (isOffline) execFileSync("ip", ["link", "set", "lo", "up"], { env: { PATH: "/usr/sbin:/sbin:/usr/bin:/bin" } });
const model = new Model(new RegExp(tool), input);
const { args, env } = DRIVERS[id].task({ url: await model.start(), allow, servers, write });

// A file, since a server that outlives the client would hold a pipe open.
const log = write("session.log", "");
const output = fs.openSync(log, "a");
const client = spawn(program[0], [...program.slice(1), ...args, ...flags], {
  env: { ...process.env, ...env },
  stdio: ["ignore", output, output],
  timeout: LONGEST_SESSION_MS,
});
const [status] = await once(client, "exit");
model.stop();
console.log(
  JSON.stringify({ offered: [...model.offered], calls: model.calls, status, output: fs.readFileSync(log, "utf8") }),
);
