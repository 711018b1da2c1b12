<!-- The first run: what would be launched and called, before anything is. -->
<script lang="ts">
  import * as engine from "../engine/commands";
  import type { Overview } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import Prose from "../kit/Prose.svelte";
  import { LAYERS } from "../kit/states";
  import Toggle from "../kit/Toggle.svelte";
  import { originOf } from "../kit/names";
  import FaultyFiles from "../server/FaultyFiles.svelte";
  import Transcripts from "../usage/Transcripts.svelte";
  import { t } from "../words.svelte";

  let { overview }: { overview: Overview } = $props();

  const { dashboard } = $derived(overview);
  const servers = $derived(dashboard.servers.toSorted((a, b) => Number(b.launchable) - Number(a.launchable)));
  const schedule = $derived({
    count: servers.filter((row) => row.scheduled).length,
    probe: Math.ceil(dashboard.settings.probe_interval_s / 60),
    call: Math.ceil(dashboard.settings.call_interval_s / 60),
  });

  async function tickAll(scheduled: boolean): Promise<void> {
    const others = servers.filter((row) => row.launchable && row.scheduled !== scheduled);
    for (const { id } of others) await engine.changeServer(id, { scheduled });
  }
</script>

<main class="stack">
  <div>
    <h2>{t("window-welcome", { count: servers.length })}</h2>
    <p class="muted">{t("window-welcome.why")}</p>
  </div>
  <ol>
    {#each LAYERS as layer, index (layer)}
      <li class="card">
        <h3>{index + 1} {t(`layer-${layer}`)}</h3>
        <p class="muted small">{t(`window-proves.${layer}`)}</p>
      </li>
    {/each}
  </ol>
  <Transcripts allowed={dashboard.settings.transcripts} />
  <ul class="card">
    {#each servers as row (row.id)}
      {#snippet name()}<strong>{row.name}</strong> <span class="muted small">{originOf(row)}</span>{/snippet}
      <li>
        {#if row.launchable}
          <Toggle checked={row.scheduled} save={(scheduled) => engine.changeServer(row.id, { scheduled })}>
            {@render name()}
          </Toggle>
          <dl class="facts small">
            <dt>{t("window-runs")}</dt>
            <dd><code>{row.runs}</code></dd>
            <dt>{t("window-calls")}</dt>
            <dd><Prose text={row.scheduled ? row.calls : t("window-only-on-request")} /></dd>
          </dl>
        {:else}
          <p class="held">{@render name()}</p>
          <p class="held muted small"><Prose text={row.summary} /></p>
        {/if}
      </li>
    {/each}
  </ul>
  {#if dashboard.faulty_files.length > 0}<FaultyFiles {overview} />{/if}
</main>
<footer>
  <p class="grow muted small">{t("window-welcome.schedule", schedule)}</p>
  {#if servers.length > 1}
    <Action class="quiet" run={() => tickAll(schedule.count === 0)}>
      {t(schedule.count === 0 ? "window-tick-all" : "window-untick-all")}
    </Action>
  {/if}
  <Action class="primary" run={() => engine.changeSettings("consent")}>{t("window-start")}</Action>
</footer>

<style>
  main,
  footer {
    padding: 24px max(24px, 50% - 400px);
  }

  main {
    flex: 1;
    gap: 14px;
    overflow-y: auto;
  }

  h2 {
    margin-bottom: 4px;
    font-size: 22px;
  }

  ol {
    display: grid;
    grid-template-columns: repeat(3, 1fr);
    gap: 10px;
  }

  ol .card {
    padding: 10px 14px;
  }

  ul {
    padding-block: 4px;
  }

  ul li {
    padding: 9px 0;
  }

  ul li + li {
    border-top: 1px solid var(--line);
  }

  dl,
  .held {
    margin-left: 24px;
  }

  dl {
    gap: 2px 12px;
    margin-top: 3px;
  }

  footer {
    display: flex;
    align-items: center;
    gap: 20px;
    padding-block: 12px;
    border-top: 1px solid var(--line);
    background: var(--surface);
  }

  footer :global(button) {
    padding: 8px 20px;
  }
</style>
