/**
 * Decides what `start_debug` launches, and refuses what cannot work. The editor would report the
 * same faults in a dialog, which an agent never sees.
 */

import type { Breakpoint, Editor, Folder, Json } from "./editor";
import { DebugError, listOf } from "./errors";

export interface LaunchRequest {
  readonly configName?: string;
  readonly config?: Json;
  readonly folder?: string;
  readonly breakpoints?: readonly Breakpoint[];
}

export interface LaunchPlan {
  readonly folder: Folder | undefined;
  readonly nameOrConfig: string | Json;
  /** The names of the configurations that will start. */
  readonly names: readonly unknown[];
}

export function planLaunch(editor: Editor, request: LaunchRequest): LaunchPlan {
  const asked = request.folder === undefined ? undefined : findFolder(editor, request.folder);
  const folder = asked ?? editor.folders()[0];
  if (request.config) {
    if (request.configName) throw new DebugError("Give either configName or config, not both.");
    const config = { name: "Debug Bridge", request: "launch", ...request.config };
    checkConfig(editor, config, folder);
    return { folder, nameOrConfig: config, names: [config.name] };
  }

  const launches = editor
    .launches()
    .filter((launch) => !asked || !launch.folder || launch.folder.path === asked.path);
  const launch = launches.find(({ name }) => name === request.configName);
  if (!launch) {
    const problem = request.configName
      ? `No launch configuration is named ${JSON.stringify(request.configName)}.`
      : "Give configName or an inline config.";
    throw new DebugError(
      `${problem} Known configurations: ${listOf(launches.map(({ name }) => name))}.`,
    );
  }
  const names = launch.members ?? [launch.name];
  const parts = launch.members
    ? launches.filter(
        (other) => other.folder?.path === launch.folder?.path && names.includes(other.name),
      )
    : [launch];
  for (const part of parts) checkConfig(editor, part.config, part.folder ?? folder);
  // The editor looks a name up only in a folder's own launch.json.
  return launch.folder
    ? { folder: launch.folder, nameOrConfig: launch.name, names }
    : { folder, nameOrConfig: launch.config, names };
}

function findFolder(editor: Editor, wanted: string): Folder {
  const folders = editor.folders();
  const folder = folders.find(({ name, path }) => name === wanted || path === wanted);
  if (folder) return folder;
  throw new DebugError(
    `No workspace folder is named ${JSON.stringify(wanted)}. Open folders: ${listOf(folders.map(({ name }) => name))}.`,
  );
}

function checkConfig(editor: Editor, config: Json, folder: Folder | undefined): void {
  const { type, request } = config;
  const types = editor.debuggerTypes();
  const installed = `Installed types: ${listOf(types)}.`;
  if (typeof type !== "string")
    throw new DebugError(`The configuration has no "type". ${installed}`);
  if (!types.some((known) => known.toLowerCase() === type.toLowerCase())) {
    throw new DebugError(`No debugger of type ${JSON.stringify(type)} is installed. ${installed}`);
  }
  if (request !== "launch" && request !== "attach") {
    throw new DebugError(`The configuration's "request" must be "launch" or "attach".`);
  }
  if (!folder && JSON.stringify(config).includes("${workspaceFolder}")) {
    throw new DebugError(
      "No folder is open, so ${workspaceFolder} has no value. Use absolute paths.",
    );
  }
}
