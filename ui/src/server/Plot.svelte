<!-- The engine's chart in this theme's colours, with exact values under the pointer or the arrow keys. -->
<script lang="ts">
  import type { Chart, ChartPoint } from "../engine/types";
  import { stepped } from "../kit/keys";
  import Light from "../kit/Light.svelte";
  import { LAYERS } from "../kit/states";
  import { dateTime, duration, t } from "../words.svelte";
  import Drawing from "./Drawing.svelte";

  let { chart }: { chart: Chart } = $props();
  let shownAt: string | undefined = $state();

  const point = $derived(chart.points.find(({ at }) => at === shownAt));
  const spoken = $derived(point ?? chart.points.at(-1));

  const lines = ({ at, handshake_ms, failed_ms, cold_ms, limit_ms }: ChartPoint): string[] => [
    dateTime(at),
    handshake_ms === null ? t("window-point.none") : t("window-point.took", { ms: handshake_ms }),
    ...(failed_ms === null ? [] : [t("window-point.failed", { ms: failed_ms })]),
    ...(cold_ms === null ? [] : [t("window-point.cold", { ms: cold_ms })]),
    ...(limit_ms === null ? [] : [t("window-point.limit", { limit: duration(limit_ms) })]),
  ];

  function onpointermove(event: PointerEvent & { currentTarget: HTMLElement }): void {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const x = ((event.clientX - left) / width) * chart.width;
    shownAt = chart.points.toReversed().toSorted((a, b) => Math.abs(a.x - x) - Math.abs(b.x - x))[0]?.at;
  }
</script>

<div
  class="plot"
  role="slider"
  tabindex="0"
  aria-label={t("window-chart")}
  aria-valuemin={0}
  aria-valuemax={chart.points.length}
  aria-valuenow={spoken ? chart.points.indexOf(spoken) + 1 : 0}
  aria-valuetext={spoken ? lines(spoken).join(", ") : t("chart-empty")}
  {onpointermove}
  onpointerleave={() => (shownAt = undefined)}
  onblur={() => (shownAt = undefined)}
  onfocus={() => (shownAt = spoken?.at)}
  onkeydown={(event) => (shownAt = stepped(event, chart.points, spoken, "ArrowLeft", "ArrowRight")?.at ?? shownAt)}
>
  <Drawing svg={chart.svg} />
  {#if point}
    <div class="cursor" style:left="{(point.x / chart.width) * 100}%">
      <div class={["values card small", { before: point.x > chart.width / 2 }]}>
        {#each lines(point) as line, index (index)}<p class={{ muted: index === 0 }}>{line}</p>{/each}
        <p class="row">
          {#each LAYERS as layer (layer)}<Light state={point.states[layer]} of={t(`layer-${layer}`)} size={15} />{/each}
        </p>
      </div>
    </div>
  {/if}
</div>

<style>
  .plot {
    position: relative;
    border-radius: 4px;
  }

  .cursor {
    position: absolute;
    inset-block: 20px;
    border-left: 1px solid var(--edge);
    pointer-events: none;
  }

  .values {
    position: absolute;
    top: 8px;
    left: 10px;
    padding: 8px 10px;
    border-color: var(--edge);
    white-space: nowrap;
  }

  .values.before {
    right: 10px;
    left: auto;
  }

  .values .row {
    gap: 4px;
    margin-top: 4px;
  }
</style>
