/** Agents name files as launch.json does; adapters need whole paths. */

import { isAbsolute, normalize, resolve } from "node:path";
import type { Folder } from "./editor";

export function wholePath(path: string, folder: Folder | undefined): string {
  if (!folder) return path;
  if (path.includes("${workspaceFolder}")) {
    return normalize(path.replace("${workspaceFolder}", () => folder.path));
  }
  // An address, or a name such as <node_internals>/fs.js, is the adapter's own.
  return isAbsolute(path) || /^(<|[a-z][\w+.-]+:)/i.test(path) ? path : resolve(folder.path, path);
}
