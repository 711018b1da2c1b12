<script lang="ts">
  import { tick } from "svelte";
  import type { FileEntry, ServerRow } from "../engine/types";
  import { isComposing, stepped } from "../kit/keys";
  import Light from "../kit/Light.svelte";
  import { t } from "../words.svelte";
  import { FILES, GROUPINGS, groupsOf, type Grouping } from "./groups";
  import Row from "./Row.svelte";

  interface Props {
    servers: ServerRow[];
    files: FileEntry[];
    note: string | null;
    selected: string | undefined;
    select: (id: string) => void;
  }
  let { servers, files, note, selected, select }: Props = $props();

  let filter = $state("");
  let grouping: Grouping = $state("state");
  let search: HTMLInputElement | undefined = $state();
  let list: HTMLElement | undefined = $state();

  const groups = $derived(groupsOf(servers, filter, grouping));
  const entries = $derived(groups.flatMap((group) => group.entries));
  const current = $derived(entries.find((entry) => entry.some(({ id }) => id === selected)));
  const rejected = $derived(files.some((file) => file.findings.some(({ severity }) => severity === "error")));

  function step(event: KeyboardEvent): void {
    const next = stepped(event, entries, current, "ArrowUp", "ArrowDown");
    if (next) select(next[0].id);
  }

  /** Moves the focus to the selection, and that into view. */
  async function enterList(): Promise<void> {
    await tick();
    list?.focus();
    list?.querySelector('[aria-selected="true"]')?.scrollIntoView({ block: "nearest" });
  }

  function inList(event: KeyboardEvent): void {
    if (event.key !== "Escape") return step(event);
    filter = "";
    void enterList();
  }

  function inSearch(event: KeyboardEvent): void {
    if (isComposing(event)) return;
    if (event.key === "Enter") {
      const first = current ?? entries[0];
      if (first && !current) select(first[0].id);
      void enterList();
    } else if (/^(Escape|Arrow|Page)/.test(event.key)) inList(event);
  }

  function anywhere(event: KeyboardEvent): void {
    if (document.querySelector("dialog[open]")) return;
    const typing = event.target instanceof Element && event.target.closest("input:not([type=checkbox]), textarea");
    const modified = event.ctrlKey || event.metaKey;
    if (modified ? event.key.toLowerCase() === "f" : event.key === "/" && !typing) {
      event.preventDefault();
      search?.focus();
      search?.select();
    }
  }
</script>

<svelte:window onkeydown={anywhere} />

<nav aria-label={t("window-servers")}>
  <div class="tools">
    <input
      class="grow"
      type="search"
      aria-label={t("window-filter")}
      placeholder={t("window-filter")}
      spellcheck="false"
      bind:this={search}
      bind:value={filter}
      onkeydown={inSearch}
    />
    <select aria-label={t("window-grouping")} bind:value={grouping}>
      {#each GROUPINGS as each (each)}<option value={each}>{t(`window-grouping.${each}`)}</option>{/each}
    </select>
  </div>
  {#if files.length > 0}
    <button class="files" aria-current={selected === FILES} onclick={() => select(FILES)}>
      <Light state={rejected ? "fail" : "warn"} size={18} />
      {t("window-faulty-files", { count: files.length })}
    </button>
  {/if}
  {#if groups.length === 0}
    <p class="none muted" role="status">{t("window-no-match", { filter })}</p>
  {:else}
    <div
      role="listbox"
      tabindex="0"
      aria-label={t("window-servers")}
      aria-activedescendant={current && "current-server"}
      bind:this={list}
      onkeydown={inList}
    >
      {#each groups as { title, entries } (title)}
        <div role="group" aria-label={title}>
          <p class="title" aria-hidden="true">
            <span class="clip">{title}</span><span class="tag">{entries.flat().length}</span>
          </p>
          {#each entries as entry (entry[0].id)}
            <Row {entry} current={entry === current} select={() => select(entry[0].id)} />
          {/each}
        </div>
      {/each}
    </div>
  {/if}
  {#if note}<p class="note muted small" title={note}><span class="two-lines">{note}</span></p>{/if}
</nav>

<style>
  nav {
    display: flex;
    flex-direction: column;
    border-right: 1px solid var(--line);
    background: var(--surface);
  }

  .tools {
    display: flex;
    gap: 6px;
    padding: 10px 12px;
    font-size: 13px;
  }

  .files {
    display: flex;
    align-items: center;
    gap: 8px;
    margin: 0 12px 10px;
    padding: 8px 10px;
    text-align: left;
    white-space: normal;
  }

  .files[aria-current="true"] {
    border-color: var(--accent);
    background: var(--accent-wash);
  }

  [role="listbox"] {
    flex: 1;
    padding: 0 8px 12px;
    border-top: 1px solid var(--line);
    overflow-y: auto;
    outline: none;
    scroll-padding-top: 36px;
  }

  [role="listbox"]:focus-visible :global([aria-selected="true"]),
  [role="listbox"]:focus-visible:not([aria-activedescendant]) {
    outline: 2px solid var(--accent);
    outline-offset: -2px;
  }

  .title {
    position: sticky;
    top: 0;
    display: flex;
    align-items: center;
    gap: 6px;
    padding: 8px 10px 4px;
    background: var(--surface);
    color: var(--muted);
    font-size: 12.5px;
    font-weight: 600;
  }

  .note {
    margin-top: auto;
    padding: 6px 18px;
    border-top: 1px solid var(--line);
  }

  .none {
    padding: 24px;
    text-align: center;
  }
</style>
