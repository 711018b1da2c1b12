<!-- The three lights, each with what proved it and when. -->
<script lang="ts">
  import type { Layers, ServerRow } from "../engine/types";
  import Light from "../kit/Light.svelte";
  import Prose from "../kit/Prose.svelte";
  import { LAYERS, lightOf } from "../kit/states";
  import { ago, dateTime, t } from "../words.svelte";

  let { row, captions }: { row: ServerRow; captions: Layers<string> | undefined } = $props();
</script>

<ol>
  {#each LAYERS as layer, index (layer)}
    {const state = $derived(lightOf(row, layer))}
    {const at = $derived(row.layers[layer].at)}
    <li class="card {state}" title={t(`window-proves.${layer}`)}>
      <Light {state} />
      <h3>{index + 1} {t(`layer-${layer}`)}</h3>
      <p>
        <Prose
          text={state === "running" || state === "answered"
            ? t(`window-state.${state}`)
            : (captions?.[layer] ?? "\u00a0")}
        />
      </p>
      {#if at && state === row.layers[layer].state}
        <time class="muted" datetime={at} title={dateTime(at)}>{ago(at)}</time>
      {/if}
    </li>
  {/each}
</ol>

<style>
  ol {
    display: grid;
    grid-template-columns: repeat(3, minmax(0, 1fr));
    gap: 10px;
  }

  li {
    display: grid;
    grid-template: "light title time" auto "caption caption caption" 1fr / auto 1fr auto;
    align-items: center;
    gap: 4px 7px;
    padding: 10px 12px;
  }

  h3 {
    white-space: nowrap;
  }

  time {
    grid-area: time;
    font-size: 12px;
  }

  p {
    grid-area: caption;
    align-self: start;
    font-size: 13px;
  }

  :is(.running, .answered) p::first-letter {
    text-transform: uppercase;
  }

  @media (width < 1000px) {
    li {
      grid-template: "light title" auto "caption caption" 1fr "time time" auto / auto 1fr;
      row-gap: 2px;
    }
  }

  .fail {
    border-color: var(--fail);
    background: var(--fail-wash);
  }

  .warn {
    border-color: var(--warn-fill);
    background: var(--warn-wash);
  }
</style>
