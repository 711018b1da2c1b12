/**
 * One debug session's state, read from its Debug Adapter Protocol traffic. The editor's API does
 * not say whether a session is stopped, nor why a launch failed.
 */

import type { DebugProtocol as Dap } from "@vscode/debugprotocol";
import type { SessionHandle } from "./editor";

export const STEPS = ["next", "stepIn", "stepOut", "stepBack", "goto", "restartFrame"];
export const CONTINUES = ["continue", "reverseContinue"];

export type Stop = Dap.StoppedEvent["body"];

export interface SessionObserver {
  changed(): void;
  output(category: string, text: string): void;
}

export class Session {
  /** `unobserved`: it began before the bridge did, so its traffic cannot be seen. */
  phase: "starting" | "running" | "unobserved" | "ended" = "starting";
  /** Why the launch failed. */
  failure?: string;
  hasEverStopped = false;
  threadIds: number[] = [];
  private stops: Stop[] = [];
  /** The stops as they were before each unanswered request to resume, by its sequence number. */
  private readonly resuming = new Map<number, Stop[]>();

  constructor(
    readonly handle: SessionHandle,
    readonly parent: Session | undefined,
    private readonly observer: SessionObserver,
  ) {}

  get root(): Session {
    return this.parent?.root ?? this;
  }

  get stop(): Stop | undefined {
    return this.stops.at(-1);
  }

  isWithin(ancestor: Session): boolean {
    return this === ancestor || (this.parent?.isWithin(ancestor) ?? false);
  }

  /** An adapter need not announce a resume that was asked for, so the request itself counts. */
  toAdapter(message: Dap.ProtocolMessage): void {
    if (message.type !== "request") return;
    const request = message as Dap.Request;
    if (!STEPS.includes(request.command) && !CONTINUES.includes(request.command)) return;
    const threadId = (request.arguments as { threadId?: number } | undefined)?.threadId;
    this.resuming.set(request.seq, this.stops);
    const others = this.stops.filter((stop) => stop.threadId !== threadId);
    // js-debug resumes its one thread whatever id it is given.
    this.stops = others.length < this.stops.length ? others : [];
  }

  fromAdapter(message: Dap.ProtocolMessage): void {
    if (this.phase === "ended") return;
    if (message.type === "event") this.onEvent(message as Dap.Event);
    if (message.type === "response") this.onResponse(message as Dap.Response);
    this.observer.changed();
  }

  /** The adapter died or refused the launch. */
  fail(reason: string): void {
    if (this.phase === "starting") this.failure = reason;
    this.end();
  }

  end(): void {
    this.phase = "ended";
    this.stops = [];
    this.observer.changed();
  }

  private onEvent({ event, body = {} }: Dap.Event): void {
    if (event === "stopped") {
      const stop = body as Stop;
      this.stops = [...this.stops.filter((old) => old.threadId !== stop.threadId), stop];
      this.hasEverStopped = true;
    } else if (event === "continued") {
      const { threadId, allThreadsContinued = true } = body as Dap.ContinuedEvent["body"];
      this.stops = allThreadsContinued ? [] : this.stops.filter((old) => old.threadId !== threadId);
    } else if (event === "thread") {
      const { threadId, reason } = body as Dap.ThreadEvent["body"];
      this.threadIds = this.threadIds.filter((id) => id !== threadId);
      if (reason === "exited") this.stops = this.stops.filter((old) => old.threadId !== threadId);
      else this.threadIds.push(threadId);
    } else if (event === "output") {
      const { category = "console", output } = body as Partial<Dap.OutputEvent["body"]>;
      if (output && category !== "telemetry") this.observer.output(category, output);
    } else if (event === "exited") {
      const { exitCode } = body as Dap.ExitedEvent["body"];
      this.observer.output("console", `The program exited with code ${exitCode}.\n`);
    }
  }

  private onResponse(response: Dap.Response): void {
    const { command, success } = response;
    const before = this.resuming.get(response.request_seq);
    this.resuming.delete(response.request_seq);
    if (before && !success) {
      this.stops = [...new Set([...before, ...this.stops])];
    } else if (before && command === "continue") {
      const body = response.body as Dap.ContinueResponse["body"] | undefined;
      if (body?.allThreadsContinued ?? true)
        this.stops = this.stops.filter((stop) => !before.includes(stop));
    } else if (command === "threads" && success) {
      const body = response.body as Partial<Dap.ThreadsResponse["body"]> | undefined;
      this.threadIds = body?.threads?.map((thread) => thread.id) ?? [];
    } else if (["initialize", "launch", "attach"].includes(command)) {
      if (!success) this.fail(reasonOf(response));
      else if (command !== "initialize") this.phase = "running";
    }
  }
}

function reasonOf(response: Dap.Response): string {
  const error = (response.body as Dap.ErrorResponse["body"] | undefined)?.error;
  const detail = error?.format.replace(
    /\{(\w+)\}/g,
    (whole, name: string) => error.variables?.[name] ?? whole,
  );
  return detail ?? response.message ?? `The debug adapter refused "${response.command}".`;
}
