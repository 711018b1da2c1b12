/** `start_debug`: answers once the program can take requests, so that an agent need not retry. */

import type { Deadline } from "./deadline";
import type { Editor } from "./editor";
import { DebugError, messageOf } from "./errors";
import { planLaunch, type LaunchPlan, type LaunchRequest } from "./launch-plan";
import { wholePath } from "./paths";
import type { Session } from "./session";
import type { Sessions } from "./sessions";

/** A launch may never get a thread or stop on entry, as when it waits for a process to attach. */
const READY_WAIT_MS = 20_000;

export async function startDebug(
  editor: Editor,
  sessions: Sessions,
  request: LaunchRequest,
  deadline: Deadline,
): Promise<string> {
  const plan = planLaunch(editor, request);
  const opened: Session[] = [];
  const finished = new AbortController();
  const stopWatching = sessions.onOpen((session) => opened.push(session));
  // Another agent, or the user, may be starting something else at the same time.
  const ours = (): Session[] =>
    opened.filter(({ root }) => plan.names.includes(root.handle.config.name));
  const failure = (): string | undefined =>
    ours().find((session) => !session.parent && session.failure)?.failure;
  const refuse = (reason: string): DebugError =>
    new DebugError(`${reason}${outputOf(sessions, ours())}`);
  const removeBreakpoints = editor.addBreakpoints(
    (request.breakpoints ?? []).map((point) => ({
      ...point,
      path: wholePath(point.path, plan.folder),
    })),
  );

  try {
    // After a failed launch the editor does not answer until someone closes its dialog.
    const failed = sessions.until(
      () => failure() !== undefined,
      deadline.left() + 1000,
      finished.signal,
    );
    const started = await deadline.limit(
      Promise.race([launch(editor, plan), failed.then(() => false)]),
      `The debug session did not start within ${deadline.seconds} s. VS Code may be running a ` +
        "task or showing a dialog, or the debug adapter is not answering. See debug_status.",
    );
    if (!started) {
      throw refuse(
        `The debug session did not start: ${failure() ?? "VS Code refused the configuration, and may be showing why."}`,
      );
    }

    const roots = ours().filter((session) => !session.parent);
    await sessions.until(
      () => roots.every((root) => isReady(sessions, root)),
      deadline.left(READY_WAIT_MS),
    );
    const over = roots.every((root) => root.phase === "ended");
    if (over && roots.some(stopsOnEntry) && !ours().some((session) => session.hasEverStopped)) {
      throw refuse("The program ended before it stopped on entry.");
    }
    sessions.focus(roots.at(-1)?.handle.id);
    return "Debug session started.";
  } finally {
    stopWatching();
    finished.abort();
    void sessions
      .until(() => ours().every(({ phase }) => phase === "ended"))
      .then(removeBreakpoints);
  }
}

async function launch(editor: Editor, plan: LaunchPlan): Promise<boolean> {
  try {
    return await editor.start(plan.folder, plan.nameOrConfig);
  } catch (cause) {
    throw new DebugError(`The debug session did not start: ${messageOf(cause)}`, { cause });
  }
}

function stopsOnEntry({ handle: { config } }: Session): boolean {
  return !config.noDebug && Boolean(config.stopOnEntry ?? config.stopAtEntry);
}

function isReady(sessions: Sessions, root: Session): boolean {
  if (root.handle.config.noDebug || sessions.isStoppedOrOver(root)) return true;
  const program = sessions.follow(root);
  return !stopsOnEntry(root) && program.phase === "running" && program.threadIds.length > 0;
}

function outputOf(sessions: Sessions, members: readonly Session[]): string {
  const text = sessions.output
    .filter(({ sessionId }) => members.some(({ handle }) => handle.id === sessionId))
    .map((entry) => entry.text)
    .join("")
    .trim();
  return text && `\nOutput:\n${text}`;
}
