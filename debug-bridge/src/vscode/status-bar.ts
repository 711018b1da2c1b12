/** Shows the user the bridge's state, in their language. */

import * as vscode from "vscode";
import { urlOf } from "../server/endpoint";
import type { ListenerState } from "../server/listener";

export const COPY_COMMAND = "debugBridge.copyRegistration";
const SETTINGS_COMMAND = {
  title: "",
  command: "workbench.action.openSettings",
  arguments: ["debugBridge"],
};

export type BridgeState =
  | ListenerState
  | { readonly kind: "untrusted" }
  | { readonly kind: "bad-setting"; readonly setting: string };

export function showState(item: vscode.StatusBarItem, state: BridgeState): void {
  const { text, detail } = describe(state);
  item.text = text;
  item.tooltip = detail;
  item.command = state.kind === "listening" ? COPY_COMMAND : SETTINGS_COMMAND;
  item.show();
  if (state.kind === "port-taken") void vscode.window.showInformationMessage(detail);
  if (state.kind === "failed" || state.kind === "bad-setting")
    void vscode.window.showErrorMessage(detail);
}

function describe(state: BridgeState): { text: string; detail: string } {
  const { t } = vscode.l10n;
  switch (state.kind) {
    case "listening":
      return {
        text: `$(debug) ${t("Debug Bridge: {0}", state.port)}`,
        detail: t(
          "Agents can drive this window's debugger at {0}. Click to copy the registration.",
          urlOf(state.port),
        ),
      };
    case "port-taken":
      return {
        text: `$(watch) ${t("Debug Bridge: port taken")}`,
        detail: t(
          "Port {0} is taken, probably by another window. This window takes over when the port is free.",
          state.port,
        ),
      };
    case "failed":
      return {
        text: `$(error) ${t("Debug Bridge: failed")}`,
        detail: t(
          "Debug Bridge cannot listen: {0}. Choose another port in the setting debugBridge.port.",
          state.reason,
        ),
      };
    case "bad-setting":
      return {
        text: `$(error) ${t("Debug Bridge: off")}`,
        detail: t(
          "The setting {0} is not valid, so Debug Bridge is off. Correct it in Settings.",
          state.setting,
        ),
      };
    case "untrusted":
      return {
        text: `$(shield) ${t("Debug Bridge: off")}`,
        detail: t("Debug Bridge is off until you trust this workspace."),
      };
  }
}
