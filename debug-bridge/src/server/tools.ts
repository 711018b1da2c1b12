/** The four MCP tools, as an agent sees them. The SDK turns what they throw into `isError`. */

import { McpServer, type CallToolResult } from "@modelcontextprotocol/server";
import { z } from "zod";
import { version } from "../../package.json";
import { Deadline } from "../debug/deadline";
import type { Editor } from "../debug/editor";
import { executeCommand } from "../debug/execute";
import type { Sessions } from "../debug/sessions";
import { startDebug } from "../debug/start";
import { debugStatus } from "../debug/status";
import { stopDebug } from "../debug/stop";

// Both are under the 60 s after which the SDK's clients give up, so the agent hears the cause.
const START_SECONDS = 50;
const REQUEST_SECONDS = 15;
const LONGEST_SECONDS = 600;

const INSTRUCTIONS =
  "Drives the debugger of the user's VS Code window. To stop at a line, call start_debug with " +
  "breakpoints, then debug_status with waitForStopSeconds; inspect and step with execute_command. " +
  "The user and other agents share these sessions: stop only what you started.";

const sessionId = z
  .string()
  .optional()
  .describe("A session's id from debug_status. Default: the active session.");

function timeoutSeconds(standard: number) {
  return z
    .number()
    .positive()
    .max(LONGEST_SECONDS)
    .optional()
    .describe(`The time limit. Default: ${standard}.`);
}

const START = {
  title: "Start debugging",
  description:
    "Starts a debug session in VS Code, from a launch.json configuration or an inline one. " +
    "With stopOnEntry it answers once the program is stopped, ready for setBreakpoints.",
  inputSchema: z.object({
    configName: z
      .string()
      .optional()
      .describe("The name of a configuration or compound in launch.json."),
    config: z
      .looseObject({})
      .optional()
      .describe(
        'An inline configuration, such as {"type":"node","request":"launch",' +
          '"program":"${workspaceFolder}/app.js","stopOnEntry":true}.',
      ),
    folder: z
      .string()
      .optional()
      .describe("A workspace folder's name or path, when several are open."),
    breakpoints: z
      .array(z.object({ path: z.string(), line: z.int().min(1), condition: z.string().optional() }))
      .optional()
      .describe("Breakpoints to set before the program runs. They are removed when it ends."),
    timeoutSeconds: timeoutSeconds(START_SECONDS),
  }),
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
};

const EXECUTE = {
  title: "Send a debugger request",
  description:
    "Sends a Debug Adapter Protocol request to the active session and returns the response's " +
    "body as JSON. Common ones: threads; stackTrace, next, stepIn, stepOut, continue, pause " +
    "{threadId, default: the stopped thread}; scopes {frameId}; variables {variablesReference}; " +
    "evaluate {expression, frameId}; setBreakpoints {source: {path}, breakpoints: [{line, " +
    "condition}]}, which replaces that file's breakpoints. Frame ids and variable references " +
    "last only until the program moves.",
  inputSchema: z.object({
    command: z.string().min(1).describe("The request's name."),
    args: z.looseObject({}).optional().describe("The request's arguments."),
    sessionId,
    timeoutSeconds: timeoutSeconds(REQUEST_SECONDS),
  }),
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
};

const STOP = {
  title: "Stop debugging",
  description:
    "Ends the active debug session, which may be the user's own, and the program that it launched.",
  inputSchema: z.object({ sessionId, timeoutSeconds: timeoutSeconds(REQUEST_SECONDS) }),
  annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
};

const STATUS = {
  title: "Debugger status",
  description:
    "Lists the debug sessions, whether and where each is stopped, recent output, the launch " +
    "configurations and the installed debugger types. It can wait for the program to stop.",
  inputSchema: z.object({
    waitForStopSeconds: z
      .number()
      .min(0)
      .max(LONGEST_SECONDS)
      .optional()
      .describe(
        "Wait up to this long for the session to stop or end. Answers at once if it already has.",
      ),
    sessionId,
  }),
  annotations: { readOnlyHint: true, openWorldHint: false },
};

export function createMcpServer(editor: Editor, sessions: Sessions): McpServer {
  const server = new McpServer(
    { name: "trilight-debug-bridge", title: "Trilight Debug Bridge", version },
    { instructions: INSTRUCTIONS, capabilities: { tools: { listChanged: false } } },
  );
  server.registerTool("start_debug", START, (input) =>
    reply(startDebug(editor, sessions, input, new Deadline(input.timeoutSeconds ?? START_SECONDS))),
  );
  server.registerTool("execute_command", EXECUTE, (input) =>
    reply(executeCommand(sessions, input, new Deadline(input.timeoutSeconds ?? REQUEST_SECONDS))),
  );
  server.registerTool("stop_debug", STOP, (input) =>
    reply(
      stopDebug(sessions, input.sessionId, new Deadline(input.timeoutSeconds ?? REQUEST_SECONDS)),
    ),
  );
  server.registerTool("debug_status", STATUS, (input, context) =>
    reply(debugStatus(editor, sessions, input, context.mcpReq.signal)),
  );
  return server;
}

async function reply(text: Promise<string>): Promise<CallToolResult> {
  return { content: [{ type: "text", text: await text }] };
}
