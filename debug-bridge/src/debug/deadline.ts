/** One time limit for all the steps of a tool call: an adapter, or the editor, may never answer. */

import { DebugError } from "./errors";

export class Deadline {
  private readonly end: number;

  constructor(readonly seconds: number) {
    this.end = performance.now() + seconds * 1000;
  }

  /** The milliseconds left, or `atMost` if that is less. */
  left(atMost = Infinity): number {
    return Math.max(0, Math.min(atMost, this.end - performance.now()));
  }

  async limit<T>(work: Promise<T>, lateMessage: string): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new DebugError(lateMessage)), this.left());
    });
    try {
      return await Promise.race([work, late]);
    } finally {
      clearTimeout(timer);
    }
  }
}
