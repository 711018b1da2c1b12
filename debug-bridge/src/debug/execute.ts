/** `execute_command`: one Debug Adapter Protocol request, sent to where the program is. */

import type { Deadline } from "./deadline";
import type { Json } from "./editor";
import { DebugError, messageOf } from "./errors";
import { wholePath } from "./paths";
import { CONTINUES, STEPS, type Session } from "./session";
import type { Sessions } from "./sessions";

const NEED_THREAD = [...STEPS, ...CONTINUES, "pause", "stackTrace", "exceptionInfo"];
/** An adapter answers a step before taking it. A step over a long call is not waited out. */
const STEP_WAIT_MS = 10_000;

export interface Command {
  readonly command: string;
  readonly args?: Json;
  readonly sessionId?: string;
}

export async function executeCommand(
  sessions: Sessions,
  { command, args = {}, sessionId }: Command,
  deadline: Deadline,
): Promise<string> {
  const selected = sessions.select(sessionId);
  const namedExactly = sessionId !== undefined && selected.threadIds.length > 0;
  const session = namedExactly ? selected : sessions.follow(selected);
  const body = await send(session, command, complete(session, command, args), deadline);
  if (STEPS.includes(command) || command === "pause") {
    await sessions.until(
      () => session.stop !== undefined || session.phase === "ended",
      deadline.left(STEP_WAIT_MS),
    );
  }
  return JSON.stringify(body ?? {});
}

export function send(
  session: Session,
  command: string,
  args: Json,
  deadline: Deadline,
): Promise<unknown> {
  const name = JSON.stringify(command);
  const answer = session.handle.request(command, args).catch((cause: unknown) => {
    throw new DebugError(`The request ${name} failed: ${messageOf(cause)}`, { cause });
  });
  return deadline.limit(
    answer,
    `The debug adapter did not answer ${name} within ${deadline.seconds} s. ` +
      "It may not know that request, or the program may be busy.",
  );
}

/** Fills in what the protocol requires and the bridge knows: the thread, and a whole path. */
function complete(session: Session, command: string, args: Json): Json {
  const completed = { ...args };
  if (NEED_THREAD.includes(command))
    completed.threadId ??= session.stop?.threadId ?? session.threadIds[0];
  const source = args.source as Json | null | undefined;
  if (typeof source?.path === "string" && !source.sourceReference) {
    completed.source = { ...source, path: wholePath(source.path, session.root.handle.folder) };
  }
  return completed;
}
