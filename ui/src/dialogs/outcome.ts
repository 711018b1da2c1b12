import type { Applied } from "../engine/types";
import { tell } from "../kit/toast.svelte";

/** How a repair or its undoing went, where no dialog shows it. A refusal is thrown, as any action's failure is. */
export function tellOutcome({ done, message, restart }: Applied): void {
  if (!done) throw message;
  tell([message, restart].filter(Boolean).join(" "));
}
