/** `stop_debug`: ends one launch with its children, and answers once they are gone. */

import type { Deadline } from "./deadline";
import { DebugError } from "./errors";
import type { Sessions } from "./sessions";

const POLITE_WAIT_MS = 3000;

export async function stopDebug(
  sessions: Sessions,
  sessionId: string | undefined,
  deadline: Deadline,
): Promise<string> {
  const { root } = sessions.select(sessionId);
  const gone = (): boolean => sessions.family(root).length === 0;
  // As with the editor's Stop button, the first press asks and the second insists.
  for (const wait of [POLITE_WAIT_MS, Infinity]) {
    const targets = root.phase === "ended" ? sessions.family(root) : [root];
    // The call can hang or fail while the session does end, so only the outcome counts.
    void Promise.allSettled(targets.map(({ handle }) => handle.stop()));
    if (await sessions.until(gone, deadline.left(wait))) return "Debug session stopped.";
  }
  throw new DebugError(
    `The debug session did not stop within ${deadline.seconds} s. Stop it in VS Code.`,
  );
}
