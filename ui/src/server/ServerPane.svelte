<!-- One server: its three lights, the cause and the next step, then everything else in tabs. -->
<script lang="ts">
  import * as engine from "../engine/commands";
  import { live } from "../engine/live.svelte";
  import type { ServerRow } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import Light from "../kit/Light.svelte";
  import Pending from "../kit/Pending.svelte";
  import { ATTENTION_LIGHT } from "../kit/states";
  import Tabs from "../kit/Tabs.svelte";
  import { originOf, restOf } from "../kit/names";
  import { t } from "../words.svelte";
  import Cause from "./Cause.svelte";
  import Changes from "./Changes.svelte";
  import Checklist from "./Checklist.svelte";
  import Evidence from "./Evidence.svelte";
  import Launch from "./Launch.svelte";
  import LayerCards from "./LayerCards.svelte";
  import Schedule from "./Schedule.svelte";
  import Timing from "./Timing.svelte";
  import ToolChanges from "./ToolChanges.svelte";
  import Tools from "./Tools.svelte";

  const TABS = ["timing", "tools", "evidence", "launch", "changes", "checklist", "schedule"] as const;

  let { row, servers, select }: { row: ServerRow; servers: ServerRow[]; select: (id: string) => void } = $props();
  let tab: (typeof TABS)[number] = $state("timing");

  const id = $derived(row.id);
  const answer = live(() => engine.serverPage(id));
  const page = $derived(answer.value?.detail.id === id ? answer.value : undefined);
  const isNamesake = (other: ServerRow): boolean => other.name === row.name && other.project === row.project;
  const family = $derived(servers.filter((other) => other.family === row.family || isNamesake(other)));
  const paused = $derived(row.mode === "paused");

  /** Another server is shown from its top. */
  function rewind(pane: HTMLElement): void {
    if (id) pane.parentElement?.scrollTo(0, 0);
  }
</script>

<div class="stack" {@attach rewind}>
  <div class="top">
    <div class="grow">
      <h2 class="two-lines" title={row.name}>{row.name}</h2>
      <p class="place row muted small">
        <span title={row.project}>
          {[row.client_title, t(`window-scope.${row.scope}`), row.project_label].filter(Boolean).join(" · ")}
        </span>
        {#if page?.detail.source}
          <Action class="quiet source" title={t("window-open-config")} run={() => engine.openConfig(id)}>
            {page.detail.source}
          </Action>
        {/if}
      </p>
    </div>
    {#if row.launchable}
      <!-- A button that is busy with one server must be free for the next. -->
      {#key id}
        <Action run={() => engine.changeServer(id, { paused: !paused })}>
          {t(paused ? "window-resume" : "window-pause")}
        </Action>
        <Action class="primary" run={() => row.activity ?? engine.probe(id, "now")}>
          {t(row.activity ? "window-probing" : "window-probe-now")}
        </Action>
      {/key}
    {/if}
  </div>

  {#if family.length > 1}
    <div class="row family" role="group" aria-label={t("window-family")}>
      {#each family as other (other.id)}
        <button aria-pressed={other.id === id} onclick={() => select(other.id)}>
          <Light state={ATTENTION_LIGHT[other.attention]} size={14} />
          <span class="clip">{originOf(other)}{other.name === row.name ? "" : ` · ${other.name}`}</span>
          {#if restOf(other)}<span class="tag">{restOf(other)}</span>{/if}
        </button>
      {/each}
    </div>
  {/if}

  <LayerCards {row} captions={page?.detail.captions} />

  {#if page}
    <Cause {row} {page} />
    {#if page.tool_changes}<ToolChanges {id} diff={page.tool_changes} />{/if}
    <div class="card">
      <Tabs names={TABS} bind:current={tab} label={(name) => t(`window-tab.${name}`)}>
        {#if tab === "timing"}
          <Timing {row} {page} />
        {:else if tab === "tools"}
          <Tools {row} {page} />
        {:else if tab === "evidence"}
          <Evidence detail={page.detail} />
        {:else if tab === "launch"}
          <Launch detail={page.detail} client={row.client_title} />
        {:else if tab === "changes"}
          <Changes history={page.history} />
        {:else if tab === "checklist"}
          <Checklist {row} items={page.checklist} />
        {:else}
          <Schedule {row} detail={page.detail} />
        {/if}
      </Tabs>
    </div>
  {:else}
    <Pending error={answer.error} />
  {/if}
</div>

<style>
  .top {
    display: flex;
    align-items: flex-start;
    gap: 8px;
  }

  h2 {
    font-size: 22px;
    line-height: 1.25;
  }

  .place {
    row-gap: 0;
  }

  .place :global(button.source) {
    flex: initial;
    padding: 2px 0;
    font-weight: 400;
    text-align: left;
    white-space: normal;
  }

  .family {
    gap: 6px;
    max-height: 100px;
    margin: -3px;
    padding: 3px;
    overflow-y: auto;
  }

  .family button {
    display: flex;
    align-items: center;
    gap: 6px;
    max-width: 100%;
    padding: 3px 10px;
    border-radius: 14px;
    font-size: 12.5px;
  }

  .family [aria-pressed="true"] {
    border-color: var(--accent);
    background: var(--accent-wash);
  }
</style>
