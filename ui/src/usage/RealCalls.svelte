<!-- The calls that the client itself has made to a server, and the lines of those that failed. -->
<script lang="ts">
  import * as engine from "../engine/commands";
  import { live } from "../engine/live.svelte";
  import type { ServerUsage, Span } from "../engine/types";
  import Pending from "../kit/Pending.svelte";
  import Prose from "../kit/Prose.svelte";
  import Drawing from "../server/Drawing.svelte";
  import { dateTime, t } from "../words.svelte";
  import Transcripts from "./Transcripts.svelte";

  let { usage, span, width }: { usage: ServerUsage; span: Span; width: number } = $props();

  const id = $derived(usage.id);
  const chart = live(() => engine.callsChart(id, span, width));
</script>

<div class="row">
  <h3>{t("window-real-calls", { client: usage.client_title })}</h3>
  <p class="muted small">{usage.summary}</p>
</div>
{#if usage.count && chart.value}
  <div role="img" aria-label={usage.summary}><Drawing svg={chart.value} /></div>
{:else if usage.count}
  <Pending error={chart.error} />
{/if}
{#if usage.coverage === "needs-transcripts"}<Transcripts allowed={false} />{/if}
{#if usage.failures.length > 0}
  <details>
    <summary>{t("window-real-calls.failures")}</summary>
    <ul>
      {#each usage.failures as { at, tool, finding }, index (index)}
        <li class="stack">
          <p>
            <time class="muted small" datetime={at}>{dateTime(at)}</time>
            <code>{tool}</code>
            <Prose text={finding.message} />
          </p>
          {#if finding.evidence}<pre>{finding.evidence}</pre>{/if}
        </li>
      {/each}
    </ul>
  </details>
{/if}

<style>
  h3 {
    flex: auto;
  }

  li {
    gap: 4px;
    margin-top: 8px;
  }
</style>
