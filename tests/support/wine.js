// Runs Windows programs under Wine.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const onWindows = (path) => `Z:${path.replaceAll("/", "\\")}`;

/** Output goes through files in `cwd`: Windows Node.js cannot use a Unix pipe, and Wine would hold one open. */
export function runInWine(command, { cwd, env }) {
  const files = ["stdout", "stderr"].map((name) => join(cwd, name));
  const descriptors = files.map((file) => openSync(file, "w"));
  const { status } = spawnSync("wine", command, { cwd, env, timeout: 300_000, stdio: ["ignore", ...descriptors] });
  descriptors.forEach((descriptor) => closeSync(descriptor));
  const [stdout, stderr] = files.map((file) => readFileSync(file, "utf8"));
  return { status, stdout, stderr };
}
