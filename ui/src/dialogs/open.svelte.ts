// Which dialog is open. Dialogs belong to the whole window, so that one outlives a change to the server that opened it.
import type { Offer, Subject, ServerPage } from "../engine/types";

type Opened =
  | { kind: "settings" }
  | { kind: "usage" }
  | { kind: "deep-check"; id: string }
  | { kind: "bundle"; server?: { id: string; name: string } }
  | { kind: "prove"; offers: Offer[] }
  | { kind: "repair"; subject: Subject }
  | { kind: "call"; page: ServerPage; name: string; tool?: string };

let current: Opened | undefined = $state.raw();

export const opened = (): Opened | undefined => current;

export function open(dialog: Opened): void {
  current = dialog;
}

export function close(): void {
  current = undefined;
}
