/** The window's live debug sessions: which one a request goes to, their output, and waiting. */

import type { SessionHandle } from "./editor";
import { DebugError, listOf } from "./errors";
import { Session } from "./session";

const KEPT_OUTPUT_ENTRIES = 50;
const KEPT_OUTPUT_LENGTH = 1000;

export interface Output {
  readonly sessionId: string;
  readonly category: string;
  readonly text: string;
}

export class Sessions {
  readonly output: Output[] = [];
  private known: Session[] = [];
  /** A session moves to the end when it opens or is focused. */
  private byRecency: Session[] = [];
  private readonly changeListeners = new Set<() => void>();
  private readonly openListeners = new Set<(session: Session) => void>();

  get live(): Session[] {
    return this.known.filter((session) => session.phase !== "ended");
  }

  private get recent(): Session[] {
    return this.byRecency.filter((session) => session.phase !== "ended");
  }

  open(handle: SessionHandle): Session {
    // A restart reuses the id.
    this.find(handle.id)?.end();
    const session = new Session(handle, this.find(handle.parentId), {
      changed: () => this.changeListeners.forEach((listener) => listener()),
      output: (category, text) => this.record({ sessionId: handle.id, category, text }),
    });
    this.known = [...this.live, session];
    this.focus(handle.id);
    this.openListeners.forEach((listener) => listener(session));
    return session;
  }

  /** Reports each new session until the returned function is called. */
  onOpen(listener: (session: Session) => void): () => void {
    this.openListeners.add(listener);
    return () => this.openListeners.delete(listener);
  }

  find(id: string | undefined): Session | undefined {
    return this.live.find((session) => session.handle.id === id);
  }

  focus(id: string | undefined): void {
    const focused = this.find(id);
    if (focused) this.byRecency = [...this.recent.filter((other) => other !== focused), focused];
  }

  family(ancestor: Session): Session[] {
    return this.recent.filter((session) => session.isWithin(ancestor));
  }

  /**
   * The top of the launch that was started or focused last. The editor's own active session is
   * not enough: it stays on a stopped session when another one starts.
   */
  get activeRoot(): Session | undefined {
    return this.recent.at(-1)?.root;
  }

  /** The named session, or else the active launch. */
  select(id: string | undefined): Session {
    const session = id === undefined ? this.activeRoot : this.find(id);
    if (session) return session;
    const ids = this.live.map(({ handle }) => handle.id);
    if (ids.length === 0) throw new DebugError("No active debug session.");
    throw new DebugError(
      `No debug session has the id ${JSON.stringify(id)}. Sessions: ${listOf(ids)}.`,
    );
  }

  /** Where the program is: js-debug's top session only launches, and a child has the threads. */
  follow(ancestor: Session): Session {
    const family = this.family(ancestor);
    return (
      family.findLast((session) => session.stop) ??
      family.findLast((session) => session.threadIds.length > 0) ??
      family.at(-1) ??
      ancestor
    );
  }

  /** Whether the condition came true in time. */
  until(condition: () => boolean, milliseconds?: number, signal?: AbortSignal): Promise<boolean> {
    return new Promise((resolve) => {
      const finish = (): void => {
        clearTimeout(timer);
        this.changeListeners.delete(check);
        signal?.removeEventListener("abort", finish);
        resolve(condition());
      };
      const check = (): void => {
        if (condition() || signal?.aborted) finish();
      };
      const timer = milliseconds === undefined ? undefined : setTimeout(finish, milliseconds);
      this.changeListeners.add(check);
      signal?.addEventListener("abort", finish);
      check();
    });
  }

  isStoppedOrOver(ancestor: Session): boolean {
    const family = this.family(ancestor);
    return family.length === 0 || family.some((session) => session.stop);
  }

  private record(entry: Output): void {
    const cut = entry.text.length > KEPT_OUTPUT_LENGTH;
    this.output.push(
      cut ? { ...entry, text: `${entry.text.slice(0, KEPT_OUTPUT_LENGTH)}…` } : entry,
    );
    if (this.output.length > KEPT_OUTPUT_ENTRIES) this.output.shift();
  }
}
