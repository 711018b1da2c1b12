import * as engine from "../engine/commands";
import type { Offer } from "../engine/types";

/** These are not offered again. Each server's own pane still has its calls. */
export async function decline(offers: Offer[]): Promise<void> {
  for (const id of offers.flatMap(({ ids }) => ids)) await engine.changeServer(id, "decline-proof");
}
