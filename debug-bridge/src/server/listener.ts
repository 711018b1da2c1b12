/** Holds the port. Only one window can, so the others keep trying and take over when it closes. */

import { createServer, type RequestListener, type Server } from "node:http";
import { ADDRESS } from "./endpoint";

const RETRY_MS = 1000;
/** How long a client may take to send its request. It does not limit the answer. */
const RECEIVE_MS = 30_000;

export type ListenerState =
  | { readonly kind: "listening" | "port-taken"; readonly port: number }
  | { readonly kind: "failed"; readonly reason: string };

export class Listener {
  private readonly server: Server;
  private closed = false;
  private retry?: NodeJS.Timeout;

  /** `onState` hears of each change once, not of every retry. */
  constructor(port: number, onRequest: RequestListener, onState: (state: ListenerState) => void) {
    let last: ListenerState["kind"] | undefined;
    const report = (state: ListenerState): void => {
      if (state.kind !== last) onState(state);
      last = state.kind;
    };
    const listen = (): void => void this.server.listen(port, ADDRESS);

    this.server = createServer({ requestTimeout: RECEIVE_MS }, onRequest);
    this.server.on("listening", () => {
      if (this.closed) this.server.close();
      else report({ kind: "listening", port });
    });
    this.server.on("error", (error: NodeJS.ErrnoException) => {
      if (this.closed || this.server.listening) return;
      report(
        error.code === "EADDRINUSE"
          ? { kind: "port-taken", port }
          : { kind: "failed", reason: error.message },
      );
      this.retry = setTimeout(listen, RETRY_MS);
    });
    listen();
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.retry);
    this.server.close();
    this.server.closeAllConnections();
  }
}
