/** What the tools need from the editor. Only `src/vscode/` and the entry point import VS Code. */

export type Json = Record<string, unknown>;

export interface Folder {
  readonly name: string;
  readonly path: string;
}

/** A configuration or compound from launch.json, a workspace file or the user's settings. */
export interface Launch {
  readonly name: string;
  /** Absent when the entry belongs to no one folder. */
  readonly folder?: Folder;
  readonly config: Json;
  /** The names of the configurations that a compound starts. */
  readonly members?: readonly string[];
}

export interface Breakpoint {
  readonly path: string;
  /** Counted from 1. */
  readonly line: number;
  readonly condition?: string;
}

export interface SessionHandle {
  readonly id: string;
  readonly parentId?: string;
  readonly name: string;
  readonly type: string;
  readonly folder?: Folder;
  readonly config: Json;
  request(command: string, args: Json): Promise<unknown>;
  stop(): Promise<void>;
}

export interface Editor {
  folders(): Folder[];
  launches(): Launch[];
  debuggerTypes(): string[];
  /** Adds to the editor's own breakpoints, until the returned function is called. */
  addBreakpoints(breakpoints: readonly Breakpoint[]): () => void;
  /** Stays pending for as long as the editor shows a dialog about the launch. */
  start(folder: Folder | undefined, nameOrConfig: string | Json): Promise<boolean>;
}
