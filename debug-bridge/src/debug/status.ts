/** `debug_status`: what the debugger is doing. It changes nothing. */

import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import { Deadline } from "./deadline";
import type { Editor, Json } from "./editor";
import { messageOf } from "./errors";
import { send } from "./execute";
import type { Session, Stop } from "./session";
import type { Sessions } from "./sessions";

const LOCATION_SECONDS = 5;

/** Each stop is located once, so that a monitor's repeated calls send the adapter nothing. */
const locations = new WeakMap<Stop, Json>();

export interface StatusRequest {
  readonly waitForStopSeconds?: number;
  readonly sessionId?: string;
}

export async function debugStatus(
  editor: Editor,
  sessions: Sessions,
  request: StatusRequest,
  signal: AbortSignal,
): Promise<string> {
  const wait = await waitForStop(sessions, request, signal);
  const root = sessions.activeRoot;
  return JSON.stringify({
    wait,
    activeSessionId: root ? sessions.follow(root).handle.id : null,
    sessions: await Promise.all(sessions.live.map(describe)),
    output: sessions.output,
    folders: editor.folders(),
    // A configuration's other fields can hold secrets.
    configurations: editor.launches().map(({ name, folder, config, members }) => ({
      name,
      type: config.type,
      request: config.request,
      members,
      folder: folder?.name,
    })),
    debuggerTypes: editor.debuggerTypes(),
  });
}

async function waitForStop(
  sessions: Sessions,
  { waitForStopSeconds, sessionId }: StatusRequest,
  signal: AbortSignal,
): Promise<"stopped" | "ended" | "timeout" | undefined> {
  if (!waitForStopSeconds) return undefined;
  const watched = sessionId === undefined ? sessions.activeRoot : sessions.find(sessionId);
  if (!watched) return "ended";
  const settled = await sessions.until(
    () => sessions.isStoppedOrOver(watched),
    waitForStopSeconds * 1000,
    signal,
  );
  if (!settled) return "timeout";
  return sessions.family(watched).length > 0 ? "stopped" : "ended";
}

async function describe(session: Session): Promise<Json> {
  const { stop, handle } = session;
  return {
    id: handle.id,
    parentId: handle.parentId,
    name: handle.name,
    type: handle.type,
    state: stop ? "stopped" : session.phase,
    stop: stop && {
      reason: stop.reason,
      description: stop.text ?? stop.description,
      threadId: stop.threadId,
      ...(await locate(session, stop)),
    },
  };
}

async function locate(session: Session, stop: Stop): Promise<Json> {
  const known = locations.get(stop);
  if (known) return known;
  try {
    const args = { threadId: stop.threadId ?? session.threadIds[0], startFrame: 0, levels: 1 };
    const trace = await send(session, "stackTrace", args, new Deadline(LOCATION_SECONDS));
    const frame = (trace as Dap.StackTraceResponse["body"]).stackFrames[0];
    const location = {
      frameId: frame?.id,
      function: frame?.name,
      path: frame?.source?.path,
      line: frame?.line,
      column: frame?.column,
    };
    locations.set(stop, location);
    return location;
  } catch (error) {
    return { locationError: messageOf(error) };
  }
}
