<script lang="ts" module>
  import type { Span } from "../engine/types";

  const SPANS: readonly Span[] = ["hour", "six-hours", "day", "week", "month", "all"];
  const SIX_HOURS_MS = 6 * 3_600_000;
  // Shared, so that the range stays as the user moves from server to server.
  let chosen: Span | undefined = $state();
</script>

<script lang="ts">
  import * as engine from "../engine/commands";
  import { live } from "../engine/live.svelte";
  import type { ServerPage, ServerRow } from "../engine/types";
  import Pending from "../kit/Pending.svelte";
  import Segments from "../kit/Segments.svelte";
  import RealCalls from "../usage/RealCalls.svelte";
  import { t } from "../words.svelte";
  import Package from "./Package.svelte";
  import Plot from "./Plot.svelte";

  let { row, page }: { row: ServerRow; page: ServerPage } = $props();
  let width = $state(720);

  const id = $derived(row.id);
  // A new server's few probes would crowd into the right edge of a fixed range.
  const firstSeen = $derived(Date.parse(page.history.changes.at(-1)?.at ?? ""));
  const span = $derived(chosen ?? (Date.now() - firstSeen < SIX_HOURS_MS ? "all" : "six-hours"));
  const chart = live(() => engine.chart(id, span, width));
</script>

<div class="row">
  <h3 class="title">{t("window-chart")}</h3>
  <Segments
    label={t("window-span")}
    options={SPANS}
    bind:value={() => span, (next) => (chosen = next)}
    name={(each) => t(`window-span.${each}`)}
  />
</div>
<div class="chart" bind:clientWidth={width}>
  {#if chart.value}<Plot chart={chart.value} />{:else}<Pending error={chart.error} />{/if}
</div>
{#if page.usage && page.usage.coverage !== "unrecorded"}<RealCalls usage={page.usage} {span} {width} />{/if}
{#if row.launchable && (page.detail.from_package || page.updatable)}<Package {row} {page} />{/if}

<style>
  .title {
    flex: auto;
  }

  .chart {
    min-height: 236px;
  }
</style>
