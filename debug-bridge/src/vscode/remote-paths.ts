/**
 * In a remote window (WSL, SSH, a container, a browser) a request passes through the window on
 * its way to the adapter. The window takes a plain path for a file on its own side, and answers
 * with `vscode-remote:` addresses. Agents and adapters both want plain paths.
 */

import { isAbsolute } from "node:path";
import * as vscode from "vscode";
import type { Json } from "../debug/editor";

const SCHEME = "vscode-remote";
/** The requests whose `source` VS Code converts. */
const CONVERTED = ["setBreakpoints", "breakpointLocations", "source", "gotoTargets"];

export function toWindow(command: string, args: Json): Json {
  const authority = vscode.env.remoteName;
  const source = args.source as Json | null | undefined;
  const path = source?.path;
  if (!authority || !CONVERTED.includes(command) || source?.sourceReference) return args;
  if (typeof path !== "string" || !isAbsolute(path)) return args;
  const address = vscode.Uri.file(path).with({ scheme: SCHEME, authority });
  return { ...args, source: { ...source, path: address.toString() } };
}

export function fromWindow(body: unknown): unknown {
  if (!vscode.env.remoteName || body === undefined) return body;
  return JSON.parse(JSON.stringify(body), (key, value: unknown) =>
    key === "path" && typeof value === "string" && value.startsWith(`${SCHEME}:`)
      ? vscode.Uri.parse(value).fsPath
      : value,
  );
}
