// How clients, and the places where a server is registered, are named.
import type { ClientId, Overview, ServerRow } from "../engine/types";
import { t } from "../words.svelte";

export const clientTitle = ({ clients }: Overview, client: ClientId): string =>
  clients.find(({ id }) => id === client)?.title ?? client;

/** "Claude Code", or "Cursor · Codex" for several. */
export function clientsOf(rows: ServerRow[]): string {
  const clients = [...new Set(rows.map((row) => row.client_title))];
  return clients.length > 2 ? t("window-clients", { count: clients.length }) : clients.join(" · ");
}

/** "Claude Code · shop". */
export const originOf = (row: ServerRow): string => [row.client_title, row.project_label].filter(Boolean).join(" · ");

/** "Paused" or "Only when I ask", for a server that is not probed on the schedule. */
export const restOf = (row: ServerRow): string | undefined =>
  row.launchable && (row.mode === "paused" || row.mode === "manual") ? t(`window-mode.${row.mode}`) : undefined;
