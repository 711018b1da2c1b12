// The pinned real clients: where each is installed, how it keeps its servers, and how it is given one task.
import path from "node:path";
import { fileURLToPath } from "node:url";

const PROMPT = "Call the tools.";
const KEY = "not-a-key";
const platform = `${process.platform}-${process.arch}`;
const installed = (file) => path.join(process.env.CLIENT_PROGRAMS, "..", file);
const script = (name) => () => [process.execPath, installed(`.bin/${name}`)];

const quietSettings = { general: { enableAutoUpdate: false }, privacy: { usageStatisticsEnabled: false } };

function toml(value) {
  if (Array.isArray(value)) return `[${value.map(toml).join(", ")}]`;
  if (typeof value !== "object") return JSON.stringify(value);
  return `{ ${tomlPairs(value).join(", ")} }`;
}

function tomlPairs(table) {
  const pairs = Object.entries(table).filter(([, value]) => value !== undefined);
  return pairs.map(([key, value]) => `${JSON.stringify(key)} = ${toml(value)}`);
}

function mapValues(table, change) {
  return Object.fromEntries(Object.entries(table).map(([name, value]) => [name, change(value)]));
}

/**
 * `file` is the user's own, under the home folder, and `config` gives its content for entries in the common form.
 * `task` gives the arguments and variables of a headless session that talks to the model at `url`. With `allow`
 * false the client refuses each call.
 */
export const DRIVERS = {
  "claude-code": {
    program: () => [installed(`@anthropic-ai/claude-code-${platform}/claude`)],
    file: ".claude.json",
    config: (servers) => ({ mcpServers: servers }),
    task({ url, allow, servers }) {
      const rules = servers.map((name) => `mcp__${name.replace(/[^\w-]/g, "_")}__*`);
      return {
        args: ["-p", PROMPT, "--permission-mode", "manual", ...(allow ? ["--allowedTools", ...rules] : [])],
        env: {
          ANTHROPIC_BASE_URL: url,
          ANTHROPIC_API_KEY: KEY,
          ENABLE_TOOL_SEARCH: "false",
          DISABLE_AUTOUPDATER: "1",
          // Else it starts three servers at a time, and the first turn goes ahead without the rest.
          MCP_SERVER_CONNECTION_BATCH_SIZE: "100",
          MCP_CONNECTION_NONBLOCKING: "false",
          MCP_CONNECT_TIMEOUT_MS: "70000",
        },
      };
    },
  },
  codex: {
    program: script("codex"),
    file: ".codex/config.toml",
    config(servers) {
      const table = ([name, entry]) => [`[mcp_servers.${JSON.stringify(name)}]`, ...tomlPairs(entry), ""];
      return Object.entries(servers).flatMap(table).join("\n");
    },
    task({ url, allow, servers }) {
      const approved = servers.map((name) => [name, { default_tools_approval_mode: "approve" }]);
      const provider = { name: "local", base_url: `${url}/v1`, env_key: "LOCAL_KEY", wire_api: "responses" };
      const settings = {
        "model_providers.local": provider,
        model_provider: "local",
        model: "stand-in",
        // Else the first turn goes ahead without the servers that take over a second.
        mcp_optional_startup_grace_ms: 90_000,
        "analytics.enabled": false,
        check_for_update_on_startup: false,
        ...(allow ? { mcp_servers: Object.fromEntries(approved) } : {}),
      };
      const overrides = Object.entries(settings).flatMap(([key, value]) => ["-c", `${key}=${toml(value)}`]);
      return { args: ["exec", "--skip-git-repo-check", ...overrides, PROMPT], env: { LOCAL_KEY: KEY } };
    },
  },
  gemini: {
    program: script("gemini"),
    file: ".gemini/settings.json",
    config: (servers) => ({
      ...quietSettings,
      security: { auth: { selectedType: "gemini-api-key" } },
      mcpServers: servers,
    }),
    task({ url, allow, write }) {
      // Without --yolo the model is not offered the tools at all, so a refusal takes a rule about arguments.
      const rule = { toolName: "*", argsPattern: ".*", decision: "deny", priority: 999 };
      const refusal = allow ? [] : ["--policy", write("refusal.toml", ["[[rule]]", ...tomlPairs(rule)].join("\n"))];
      return {
        args: ["-p", PROMPT, "--model", "gemini-2.5-flash", "--skip-trust", "--yolo", ...refusal],
        env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_CLI_NO_RELAUNCH: "true" },
      };
    },
  },
  opencode: {
    program: () => [installed(`opencode-${platform}/bin/opencode`)],
    file: ".config/opencode/opencode.json",
    config: (servers) => ({
      mcp: mapValues(servers, ({ command, args = [], env, ...rest }) => {
        return { type: "local", command: [command, ...args], environment: env, ...rest };
      }),
    }),
    task({ url, allow }) {
      const options = { baseURL: `${url}/v1`, apiKey: KEY };
      const local = { npm: "@ai-sdk/openai-compatible", options, models: { "stand-in": {} } };
      const settings = { provider: { local }, share: "disabled", ...(allow ? {} : { permission: "ask" }) };
      return {
        args: ["run", "--pure", "--model", "local/stand-in", "--title", "Tools", PROMPT],
        env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(settings), OPENCODE_DISABLE_DEFAULT_PLUGINS: "1" },
      };
    },
  },
  "copilot-cli": {
    program: script("copilot"),
    file: ".copilot/mcp-config.json",
    config: (servers) => ({ mcpServers: mapValues(servers, (entry) => ({ type: "local", tools: ["*"], ...entry })) }),
    task: ({ url, allow }) => ({
      args: ["-p", PROMPT, ...(allow ? ["--allow-all-tools"] : [])],
      env: {
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: KEY,
        COPILOT_MODEL: "stand-in",
        COPILOT_OFFLINE: "true",
        COPILOT_AUTO_UPDATE: "false",
      },
    }),
  },
  // It needs no model, and prints the outcome of a session itself.
  cline: {
    program: () => [
      process.execPath,
      fileURLToPath(new URL("sdk-client.mjs", import.meta.url)),
      process.env.CLIENT_PROGRAMS,
    ],
    file: ".cline/data/settings/cline_mcp_settings.json",
    config: (servers) => ({ mcpServers: servers }),
  },
  qwen: {
    program: script("qwen"),
    file: ".qwen/settings.json",
    config: (servers) => ({ ...quietSettings, mcpServers: servers }),
    task: ({ url, allow }) => ({
      args: ["-p", PROMPT, "--auth-type", "openai", "--approval-mode", allow ? "yolo" : "default"],
      env: { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY, OPENAI_MODEL: "stand-in" },
    }),
  },
};
