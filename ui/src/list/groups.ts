// How the list is filtered and grouped. The order within a group is the engine's: worst first.
import type { ServerRow } from "../engine/types";
import { LAYERS } from "../kit/states";
import { t } from "../words.svelte";

/** Selects the config files that have faults, in place of a server. No server has this id. */
export const FILES = "files";

export const GROUPINGS = ["state", "client", "project"] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** One server, with its registrations in other clients where their lights agree. */
export type Entry = [ServerRow, ...ServerRow[]];

export interface Group {
  title: string;
  entries: Entry[];
}

const TITLES: Record<Grouping, (row: ServerRow) => string> = {
  state: (row) => t(`window-attention.${row.attention}`),
  client: (row) => row.client_title,
  project: (row) => row.project ?? t("window-no-project"),
};

const folded = (text: string): string => text.normalize("NFKC").toLowerCase();

function matches(row: ServerRow, words: string[]): boolean {
  const text = folded([row.name, row.client_title, row.project, row.summary, TITLES.state(row)].join(" "));
  return words.every((word) => text.includes(word));
}

function bucketed(rows: ServerRow[], keyOf: (row: ServerRow) => string): Map<string, Entry> {
  const buckets = new Map<string, Entry>();
  for (const row of rows) {
    const bucket = buckets.get(keyOf(row));
    if (bucket) bucket.push(row);
    else buckets.set(keyOf(row), [row]);
  }
  return buckets;
}

export function groupsOf(servers: ServerRow[], filter: string, grouping: Grouping): Group[] {
  const words = folded(filter).split(/\s+/);
  const shown = servers.filter((row) => matches(row, words));
  const likeness = (row: ServerRow): string =>
    JSON.stringify([row.family, row.name, row.summary, LAYERS.map((layer) => row.layers[layer].state)]);
  return [...bucketed(shown, TITLES[grouping])].map(([title, rows]) => ({
    title,
    entries: [...bucketed(rows, likeness).values()],
  }));
}
