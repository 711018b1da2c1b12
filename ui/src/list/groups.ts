// How the list is filtered and grouped. The order within a group is the engine's: worst first.
import type { ServerRow } from "../engine/types";
import { restOf } from "../kit/names";
import { LAYERS } from "../kit/states";
import { t } from "../words.svelte";

/** Selects the config files that have faults, in place of a server. No server has this id. */
export const FILES = "files";

export const GROUPINGS = ["state", "client", "project"] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** One server, with its registrations in other clients where their lights agree. The first speaks for all. */
export type Entry = [ServerRow, ...ServerRow[]];

export interface Group {
  title: string;
  entries: Entry[];
}

const TITLES: Record<Grouping, (row: ServerRow) => string> = {
  state: (row) => t(`window-attention.${row.attention}`),
  client: (row) => row.client_title,
  project: (row) => row.project_label ?? t("window-no-project"),
};

const folded = (text: string): string => text.normalize("NFKC").toLowerCase();

const ATTENTIONS = ["broken", "at-risk", "unproven", "proven", "off"] as const;

function matches(row: ServerRow, word: string): boolean {
  const holds = (...texts: (string | null | undefined)[]): boolean => folded(texts.join(" ")).includes(word);
  if (holds(row.name, row.client_title, row.project, restOf(row))) return true;
  // "Proven" is a state of its own, and must not find "Not proven".
  const named = ATTENTIONS.filter((attention) => folded(t(`window-attention.${attention}`)) === word);
  return named.length > 0 ? named.includes(row.attention) : holds(row.summary, TITLES.state(row));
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

const runningFirst = (a: ServerRow, b: ServerRow): number => Number(b.scheduled) - Number(a.scheduled);

export function groupsOf(servers: ServerRow[], filter: string, grouping: Grouping): Group[] {
  const phrase = folded(filter).trim();
  const shown = servers.filter(
    (row) => folded(TITLES.state(row)) === phrase || phrase.split(/\s+/).every((word) => matches(row, word)),
  );
  const likeness = (row: ServerRow): string =>
    JSON.stringify([row.family, row.name, row.project, row.summary, LAYERS.map((layer) => row.layers[layer].state)]);
  return [...bucketed(shown, TITLES[grouping])].map(([title, rows]) => ({
    title,
    entries: [...bucketed(rows, likeness).values()].map((entry) => entry.sort(runningFirst)),
  }));
}
