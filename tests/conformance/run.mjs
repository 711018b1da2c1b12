// Runs every client scenario that a probe can take part in, in each of its revisions: node run.mjs SUITE ADAPTER
// The suite exits with 0 for a scenario that it skips, so a pass is read from the checks that it recorded.
import { execFileSync, spawnSync } from "node:child_process";
import { globSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const NOT_ATTEMPTED = [
  [/^auth\/(client-credentials|wif)-/, "an extension for a workload's own identity; Trilight signs in as the user"],
  [/^auth\/enterprise-managed/, "an extension that needs the client's single sign-on, which Trilight never reads"],
  [/^auth\/dpop/, "an extension for tokens bound to a key; Trilight asks for bearer tokens"],
  [/^elicitation-/, "a probe never answers a question for the user"],
  [/^sep-2640-/, "a probe does not load skills"],
];
// This scenario allows 200 ms of lateness, which a busy machine can exceed.
const TIMED = { "sse-retry": 3 };

const [suite, adapter] = process.argv.slice(2);
const preload = join(import.meta.dirname, "../fixtures/protocol/loopback-only.cjs");

function attempt(scenario, revision) {
  const folder = mkdtempSync(join(tmpdir(), "trilight-conformance-"));
  const options = ["--command", `'${adapter}'`, "--scenario", scenario, "--spec-version", revision, "-o", folder];
  const run = spawnSync(process.execPath, ["--require", preload, suite, "client", ...options], { encoding: "utf8" });
  const checks = globSync(`${folder}/**/checks.json`).flatMap((file) => JSON.parse(readFileSync(file, "utf8")));
  rmSync(folder, { recursive: true });
  const count = (status) => checks.filter((check) => check.status === status).length;
  const passed = run.status === 0 && count("SUCCESS") > 0 && count("FAILURE") + count("WARNING") === 0;
  const wasOnlyLate = count("FAILURE") === 0 && count("WARNING") > 0;
  const summary = `${count("SUCCESS")} checks passed, ${count("SKIPPED")} not exercised`;
  return { passed, wasOnlyLate, summary, output: run.stdout + run.stderr };
}

const listing = execFileSync(process.execPath, [suite, "list", "--client"], { encoding: "utf8" });
const tally = { passed: 0, failed: 0, "not attempted": 0 };
for (const [, scenario, revisions] of listing.matchAll(/^ +- (\S+) \[(.*)\]$/gm)) {
  const reason = NOT_ATTEMPTED.find(([pattern]) => pattern.test(scenario))?.[1];
  if (reason) {
    console.log(`not attempted  ${scenario}: ${reason}`);
    tally["not attempted"] += 1;
    continue;
  }
  let passed = true;
  for (const revision of revisions.split(",")) {
    let result = attempt(scenario, revision);
    for (let tries = 1; result.wasOnlyLate && tries < (TIMED[scenario] ?? 1); tries += 1) {
      result = attempt(scenario, revision);
    }
    console.log(`${result.passed ? "passed" : "FAILED"}         ${scenario} in ${revision}: ${result.summary}`);
    if (!result.passed) console.log(result.output);
    passed &&= result.passed;
  }
  tally[passed ? "passed" : "failed"] += 1;
}
console.log(
  `Scenarios: ${Object.entries(tally)
    .map(([outcome, count]) => `${count} ${outcome}`)
    .join(", ")}`,
);
process.exitCode = tally.failed === 0 && tally.passed > 0 ? 0 : 1;
