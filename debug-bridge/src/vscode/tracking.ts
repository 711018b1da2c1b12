/** Feeds VS Code's debug sessions, and their traffic with each adapter, into `Sessions`. */

import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import * as vscode from "vscode";
import type { SessionHandle } from "../debug/editor";
import type { Sessions } from "../debug/sessions";
import { toFolder } from "./editor";
import { fromWindow, toWindow } from "./remote-paths";

export function trackSessions(sessions: Sessions): vscode.Disposable {
  if (vscode.debug.activeDebugSession) adopt(sessions, vscode.debug.activeDebugSession);
  return vscode.Disposable.from(
    vscode.debug.registerDebugAdapterTrackerFactory("*", {
      createDebugAdapterTracker(opened) {
        const session = sessions.open(toHandle(opened));
        return {
          onWillReceiveMessage: (message: Dap.ProtocolMessage) => session.toAdapter(message),
          onDidSendMessage: (message: Dap.ProtocolMessage) => session.fromAdapter(message),
          onError(error) {
            if (session.phase === "starting")
              session.fail(`The debug adapter died or could not be run (${error.message}).`);
          },
          onExit: (code, signal) =>
            session.fail(`The debug adapter exited (${code ?? signal ?? "no code"}).`),
        };
      },
    }),
    vscode.debug.onDidChangeActiveDebugSession((focused) => sessions.focus(focused?.id)),
    vscode.debug.onDidTerminateDebugSession(({ id }) => sessions.find(id)?.end()),
  );
}

/** A session that began before the extension was installed or enabled can still take requests. */
function adopt(sessions: Sessions, running: vscode.DebugSession): void {
  if (running.parentSession) adopt(sessions, running.parentSession);
  sessions.open(toHandle(running)).phase = "unobserved";
}

function toHandle(session: vscode.DebugSession): SessionHandle {
  return {
    id: session.id,
    parentId: session.parentSession?.id,
    get name() {
      return session.name;
    },
    type: session.type,
    folder: session.workspaceFolder && toFolder(session.workspaceFolder),
    config: session.configuration,
    request: async (command, args) =>
      fromWindow(await session.customRequest(command, toWindow(command, args))),
    stop: async () => vscode.debug.stopDebugging(session),
  };
}
