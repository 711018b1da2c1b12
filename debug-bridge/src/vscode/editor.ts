/** VS Code's folders, launch configurations and debuggers, as the tools' `Editor`. */

import * as vscode from "vscode";
import { z } from "zod";
import type { Breakpoint, Editor, Folder, Launch } from "../debug/editor";

const Configuration = z.looseObject({ name: z.string() });
const Member = z.union([z.string(), Configuration.transform(({ name }) => name)]);
const Compound = z.object({ name: z.string(), configurations: z.array(Member) });
const Manifest = z.object({ contributes: z.object({ debuggers: z.unknown() }) });
const Debugger = z.object({ type: z.string() });

export const editor: Editor = {
  folders: () => openFolders().map(toFolder),

  launches() {
    const shared = vscode.workspace.getConfiguration("launch").inspect("configurations");
    // With a single folder open, the workspace's value is that folder's own.
    const inWorkspaceFile = vscode.workspace.workspaceFile && shared?.workspaceValue;
    return [
      ...openFolders().flatMap(launchesIn),
      ...[inWorkspaceFile, shared?.globalValue]
        .flatMap((list) => validEntries(Configuration, list))
        .map((config) => ({ name: config.name, config })),
    ];
  },

  debuggerTypes() {
    const types = vscode.extensions.all
      .flatMap(({ packageJSON }) =>
        validEntries(Debugger, Manifest.safeParse(packageJSON).data?.contributes.debuggers),
      )
      .map(({ type }) => type)
      .filter((type) => type !== "*");
    return [...new Set(types)].sort();
  },

  addBreakpoints(breakpoints) {
    const added = breakpoints.filter(isNew).map(({ path, line, condition }) => {
      const location = new vscode.Location(vscode.Uri.file(path), new vscode.Position(line - 1, 0));
      return new vscode.SourceBreakpoint(location, true, condition);
    });
    if (added.length === 0) return () => undefined;
    vscode.debug.addBreakpoints(added);
    return () => vscode.debug.removeBreakpoints(added);
  },

  async start(folder, nameOrConfig) {
    const open = openFolders().find(({ uri }) => uri.fsPath === folder?.path);
    return vscode.debug.startDebugging(open, nameOrConfig as string | vscode.DebugConfiguration);
  },
};

export function toFolder({ name, uri }: vscode.WorkspaceFolder): Folder {
  return { name, path: uri.fsPath };
}

/** VS Code keeps one breakpoint for each line, and the user's own must be the one kept. */
function isNew({ path, line }: Breakpoint): boolean {
  return !vscode.debug.breakpoints.some(
    (old) =>
      old instanceof vscode.SourceBreakpoint &&
      old.location.uri.fsPath === vscode.Uri.file(path).fsPath &&
      old.location.range.start.line === line - 1,
  );
}

function openFolders(): readonly vscode.WorkspaceFolder[] {
  return vscode.workspace.workspaceFolders ?? [];
}

function launchesIn(open: vscode.WorkspaceFolder): Launch[] {
  const folder = toFolder(open);
  const own = (key: string): unknown =>
    vscode.workspace.getConfiguration("launch", open.uri).inspect(key)?.workspaceFolderValue;
  return [
    ...validEntries(Configuration, own("configurations")).map((config) => ({
      name: config.name,
      folder,
      config,
    })),
    ...validEntries(Compound, own("compounds")).map((config) => ({
      name: config.name,
      folder,
      config,
      members: config.configurations,
    })),
  ];
}

/** One malformed entry must not hide the rest. */
function validEntries<T>(schema: z.ZodType<T>, list: unknown): T[] {
  return Array.isArray(list) ? list.flatMap((entry) => schema.safeParse(entry).data ?? []) : [];
}
