import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = Number(process.env.TRILIGHT_TEST_PATIENCE_MS ?? 120_000);

/** Retries `look` until it returns something truthy. If it never does, fails with what it last threw. */
export async function until(what, look) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    let cause;
    try {
      const seen = await look();
      if (seen) return seen;
    } catch (error) {
      cause = error;
    }
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}: ${cause?.message ?? "not seen"}`);
    await sleep(150);
  }
}
