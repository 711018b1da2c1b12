/** Failures that an agent reads. They stay in English, since programs match them. */

export class DebugError extends Error {
  override readonly name = "DebugError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function listOf(names: readonly string[]): string {
  return names.length > 0
    ? [...new Set(names)].map((name) => JSON.stringify(name)).join(", ")
    : "none";
}
