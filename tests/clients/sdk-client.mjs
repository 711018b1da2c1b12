// The TypeScript SDK's own client, used as Cline's extension uses it: one page of tools, if they are declared.
// Usage: sdk-client.mjs CLIENT_PROGRAMS SETTINGS PATTERN. It prints what `Scratch.session` gives for a real client.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";

const [programs, settings, pattern] = process.argv.slice(2);
const require = createRequire(path.join(programs, "client.js"));
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");

const seen = { offered: [], calls: [], status: 0, output: "" };

async function use(server, { command, args, env, cwd, timeout }) {
  const client = new Client({ name: "sdk", version: "1" });
  const options = { timeout: timeout * 1000 };
  try {
    await client.connect(new StdioClientTransport({ command, args, env, cwd }), options);
    const { tools } = client.getServerCapabilities().tools ? await client.listTools({}, options) : { tools: [] };
    for (const { name } of tools) {
      seen.offered.push(`${server} ${name}`);
      if (!new RegExp(pattern).test(name)) continue;
      const result = await client.callTool({ name, arguments: {} }, undefined, options).catch(() => "refused");
      seen.calls.push({ name: `${server} ${name}`, answer: JSON.stringify(result) });
    }
  } catch (error) {
    seen.output += `${server}: ${error.message}\n`;
  } finally {
    await client.close();
  }
}

const { mcpServers } = JSON.parse(fs.readFileSync(settings, "utf8"));
await Promise.all(Object.entries(mcpServers).map(([name, entry]) => use(name, entry)));
console.log(JSON.stringify(seen));
