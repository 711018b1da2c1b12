// How clients, and the places where a server is registered, are named.
import type { ClientId, Overview, ServerRow } from "../engine/types";
import { t } from "../words.svelte";

export const clientTitle = ({ clients }: Overview, client: ClientId): string =>
  clients.find(({ id }) => id === client)?.title ?? client;

/** "Claude Code · shop", or "Cursor · Codex" for several. */
export function originOf(rows: ServerRow[]): string {
  const clients = [...new Set(rows.map((row) => row.client_title))];
  if (clients.length > 2) return t("window-clients", { count: clients.length });
  const folder = rows.length === 1 ? rows[0]?.project?.split(/[\\/]/).at(-1) : undefined;
  return [...clients, folder].filter(Boolean).join(" · ");
}
