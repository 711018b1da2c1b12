// Has each real client call a server, and reads the third light from the records that the client has just written.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";

import { Scratch } from "./scratch.mjs";

const CLIENTS = ["claude-code", "codex", "gemini", "opencode", "copilot-cli", "qwen"];
// Every client spells these two in a way of its own.
const [SERVER, TOOL] = ["Post-office.v2", "send.parcel-now"];
const [IN_ARGUMENT, IN_ANSWER] = ["persimmon", "okapi"];
const GOOD = { text: JSON.stringify({ parcels: [{ id: 1, holds: IN_ANSWER }] }) };

/** Each step is one session, and what `check` says after it: the light, a finding, and how many calls failed. */
const STEPS = [
  { what: "a good answer", answer: GOOD, state: "pass", failed: 0 },
  {
    what: "an error that repeats the argument",
    answer: { text: `Sending ${IN_ARGUMENT}: spawn lpr ENOENT`, isError: true },
    state: "fail",
    code: "inner-program-missing",
    failed: 1,
  },
  {
    what: "a rate limit",
    answer: { text: "Request failed with status code 429", isError: true },
    state: "pass",
    code: "upstream-rate-limit",
    failed: 2,
  },
  {
    what: "an error in an ordinary answer",
    answer: { text: "spawn lpr ENOENT" },
    state: "fail",
    code: "inner-program-missing",
    failed: 3,
  },
  {
    what: "an answer that the client cuts",
    answer: { text: `Error: ${IN_ANSWER} is on this line of a log\n`.repeat(12_000) },
    state: "unproven",
    failed: 3,
  },
  { what: "a server that ends in the call", answer: { exitCode: 3 }, state: "fail", code: "exited", failed: 4 },
];

class Office extends Scratch {
  constructor(t, id) {
    super(t);
    this.id = id;
    const [command, ...args] = this.recorder("office");
    this.register(id, { [SERVER]: { command, args } });
  }

  /** No probe may call the tool, so all that is known of it comes from the client. */
  behave(script) {
    const inputSchema = { type: "object", properties: { note: { type: "string" } } };
    this.write("office.json", { tools: [{ name: TOOL, description: "Sends a parcel", inputSchema }], ...script });
  }

  use(answer, allow = true) {
    this.behave({ answer });
    const { calls, output } = this.session(this.id, {
      tool: "send.parcel.now",
      arguments: { note: IN_ARGUMENT },
      allow,
    });
    assert.equal(calls.length, 1, output);
  }

  check(...flags) {
    return this.trilight("check", "--client", this.id, ...flags).servers[0];
  }

  everythingKept() {
    const entries = fs.readdirSync(this.env.TRILIGHT_HOME, { recursive: true, withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile()).map((entry) => path.join(entry.parentPath, entry.name));
    return files.map((file) => fs.readFileSync(file, "latin1")).join("");
  }
}

const codes = (server) => server.findings.map(({ code }) => code);

for (const id of CLIENTS) {
  test(`${id}: the third light follows its calls`, async (t) => {
    const office = new Office(t, id);
    for (const [index, { what, answer, state, code, failed }] of STEPS.entries()) {
      await t.test(what, () => {
        office.use(answer);
        if (index === 0) assert.equal(office.check().layers.call.state, "unproven");
        const server = office.check("--allow", "transcripts");
        assert.equal(server.layers.call.state, state, JSON.stringify(server.findings));
        assert.deepEqual([server.usage.calls, server.usage.failed], [index + 1, failed]);
        if (state !== "unproven") assert.deepEqual([server.layers.call.source, server.called], ["client", TOOL]);
        if (code) assert.ok(codes(server).includes(code), JSON.stringify(server.findings));
      });
    }
    const kept = office.everythingKept();
    assert.ok(kept.includes("spawn lpr ENOENT"));
    assert.ok(!kept.includes(IN_ARGUMENT) && !kept.includes(IN_ANSWER));
  });

  test(`${id}: a call that it refuses is no call`, (t) => {
    const office = new Office(t, id);
    office.use(GOOD, false);
    const server = office.check("--allow", "transcripts");
    assert.deepEqual([server.layers.call.state, server.usage], ["unproven", null]);
  });
}

for (const id of ["claude-code", "opencode", "copilot-cli"]) {
  test(`${id}: a server that starts here and not there is told`, (t) => {
    const office = new Office(t, id);
    office.behave({ stderr: "Error: no paper\n", exitCode: 1 });
    office.session(id, { tool: "send.parcel.now" });
    office.behave({});
    assert.ok(codes(office.check()).includes("failed-in-client"));
  });
}
