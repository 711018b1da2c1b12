/** The entry point: serves this window's debugger over MCP, as the settings say. */

import * as vscode from "vscode";
import { Sessions } from "./debug/sessions";
import { Endpoint, registrationOf } from "./server/endpoint";
import { watchHeartbeat } from "./server/heartbeat";
import { createRequestListener } from "./server/http";
import { Listener } from "./server/listener";
import { createMcpServer } from "./server/tools";
import { editor } from "./vscode/editor";
import { COPY_COMMAND, showState, type BridgeState } from "./vscode/status-bar";
import { trackSessions } from "./vscode/tracking";

const SECTION = "debugBridge";

export function activate(context: vscode.ExtensionContext): void {
  const sessions = new Sessions();
  const log = vscode.window.createOutputChannel("Debug Bridge", { log: true });
  const item = vscode.window.createStatusBarItem("state", vscode.StatusBarAlignment.Right);
  item.name = "Debug Bridge";
  let listener: Listener | undefined;

  const show = (state: BridgeState): void => {
    log.info(JSON.stringify(state));
    showState(item, state);
  };

  const readEndpoint = (): Endpoint | undefined => {
    const settings = vscode.workspace.getConfiguration(SECTION);
    const { data, error } = Endpoint.safeParse({
      port: settings.get("port"),
      token: settings.get("token"),
    });
    if (error)
      show({ kind: "bad-setting", setting: `${SECTION}.${String(error.issues[0]?.path[0])}` });
    return data;
  };

  const serve = (): void => {
    listener?.close();
    // The manifest asks for the same, but a user's setting can override the manifest.
    if (!vscode.workspace.isTrusted) {
      show({ kind: "untrusted" });
      return;
    }
    const endpoint = readEndpoint();
    if (!endpoint) return;
    const onRequest = createRequestListener(
      () => createMcpServer(editor, sessions),
      endpoint.token,
      (error) => log.warn(error.message),
    );
    listener = new Listener(endpoint.port, onRequest, show);
  };

  context.subscriptions.push(
    { dispose: () => listener?.close() },
    log,
    item,
    trackSessions(sessions),
    vscode.commands.registerCommand(COPY_COMMAND, async () => {
      const endpoint = readEndpoint();
      if (endpoint) await copyRegistration(endpoint);
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(serve),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(SECTION)) serve();
    }),
  );
  if (vscode.env.remoteName) {
    const dispose = watchHeartbeat(
      // Any cheap command that the window itself runs will do.
      () => vscode.commands.executeCommand("setContext", `${SECTION}.running`, true),
      (answering) => {
        log.info(answering ? "The window answers again." : "The window is not answering.");
        if (answering) serve();
        else listener?.close();
      },
    );
    context.subscriptions.push({ dispose });
  }
  serve();
}

async function copyRegistration(endpoint: Endpoint): Promise<void> {
  await vscode.env.clipboard.writeText(registrationOf(endpoint));
  void vscode.window.showInformationMessage(
    endpoint.token
      ? vscode.l10n.t(
          "Copied the registration. It holds your token, so keep it out of shared files.",
        )
      : vscode.l10n.t("Copied the registration. Paste it into your agent's MCP configuration."),
  );
}
