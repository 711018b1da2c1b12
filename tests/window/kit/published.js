// Published servers at pinned versions, installed once into a cache outside the checkout.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const CACHE = process.env.TRILIGHT_CACHE ?? join(homedir(), ".cache/trilight-dev");

/** The config entry that starts an npm package's program. */
export function published(name, version, program, ...args) {
  const folder = join(CACHE, "window", `${program}-${version}`);
  if (!existsSync(join(folder, "installed"))) {
    mkdirSync(folder, { recursive: true });
    const options = ["--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"];
    execFileSync("npm", ["install", ...options, `${name}@${version}`], { cwd: folder });
    writeFileSync(join(folder, "installed"), "");
  }
  return { command: join(folder, "node_modules/.bin", program), args };
}
