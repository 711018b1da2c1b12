// The real server and tools over a fake editor, whose debug adapters a test scripts.
import { resolve } from "node:path";
import { Sessions } from "../../src/debug/sessions.ts";
import { urlOf } from "../../src/server/endpoint.ts";
import { createRequestListener } from "../../src/server/http.ts";
import { Listener } from "../../src/server/listener.ts";
import { createMcpServer } from "../../src/server/tools.ts";
import { connect, eventually, freePort } from "./agent.mjs";

export const FOLDER = { name: "app", path: resolve("/app") };
export const never = () => new Promise(() => {});

class FakeAdapter {
  requests = [];
  stopCalls = 0;
  handlers = {
    threads: () => ({ threads: [{ id: 7, name: "main" }] }),
    stackTrace: () => ({
      stackFrames: [{ id: 3, name: "add", line: 2, column: 1, source: { path: "/app/a.js" } }],
    }),
  };
  onStop = () => this.sessions.family(this.session).forEach((session) => session.end());

  constructor(sessions, id, { parentId, config = {} }) {
    this.sessions = sessions;
    this.session = sessions.open({
      id,
      parentId,
      config,
      name: config.name ?? id,
      type: "node",
      folder: FOLDER,
      request: (command, args) => this.request(command, args),
      stop: async () => this.onStop(++this.stopCalls),
    });
  }

  async request(command, args) {
    const seq = this.requests.push({ command, args });
    this.session.toAdapter({ type: "request", seq, command, arguments: args });
    try {
      const body = await this.handlers[command]?.(args);
      this.respond(command, { request_seq: seq, body });
      return body;
    } catch (error) {
      this.respond(command, { request_seq: seq, success: false });
      throw error;
    }
  }

  respond(command, fields) {
    this.session.fromAdapter({ type: "response", command, success: true, ...fields });
    return this;
  }

  emit(event, body) {
    this.session.fromAdapter({ type: "event", event, body });
    return this;
  }

  runs() {
    return this.respond("launch").emit("thread", { reason: "started", threadId: 7 });
  }

  stops(reason = "breakpoint", threadId = 7) {
    return this.emit("stopped", { reason, threadId });
  }
}

export async function serve(t, { port, token = "" } = {}) {
  port ??= await freePort();
  const sessions = new Sessions();
  const adapter = (id, options = {}) => new FakeAdapter(sessions, id, options);
  const editor = {
    started: [],
    breakpoints: [],
    addBreakpoints(added) {
      this.breakpoints = added;
      return () => (this.breakpoints = []);
    },
    folders: () => [FOLDER],
    debuggerTypes: () => ["node"],
    launches: () => [
      {
        name: "App",
        folder: FOLDER,
        config: { name: "App", type: "node", request: "launch", env: { KEY: "s3cret" } },
      },
      { name: "Tool", config: { name: "Tool", type: "node", request: "attach" } },
      { name: "Both", folder: FOLDER, config: {}, members: ["App", "Go"] },
      { name: "Go", folder: FOLDER, config: { name: "Go", type: "go", request: "launch" } },
    ],
    async start(folder, nameOrConfig) {
      const config = typeof nameOrConfig === "string" ? { name: nameOrConfig } : nameOrConfig;
      adapter(`s${this.started.push([folder, nameOrConfig])}`, { config }).runs();
      return true;
    },
  };
  const states = [];
  const onRequest = createRequestListener(
    () => createMcpServer(editor, sessions),
    token,
    (error) => t.diagnostic(error.message),
  );
  const listener = new Listener(port, onRequest, (state) => states.push(state.kind));
  t.after(() => listener.close());
  await eventually("the listener", () => states.length > 0);
  return { port, url: urlOf(port), editor, adapter, listener, states };
}

export async function serveAndConnect(t) {
  const bridge = await serve(t);
  return { ...bridge, agent: await connect(t, bridge.url) };
}
