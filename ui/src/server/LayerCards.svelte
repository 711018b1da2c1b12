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
      <div class="row">
        <Light {state} />
        <h3>{index + 1} {t(`layer-${layer}`)}</h3>
        {#if at && state === row.layers[layer].state}<time class="muted" datetime={at} title={dateTime(at)}>
            {ago(at)}
          </time>{/if}
      </div>
      <p>
        <Prose
          text={state === "running" || state === "answered"
            ? t(`window-state.${state}`)
            : (captions?.[layer] ?? "\u00a0")}
        />
      </p>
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
    padding: 10px 12px;
  }

  .row {
    gap: 0 7px;
  }

  h3 {
    flex: 1;
    white-space: nowrap;
  }

  time {
    font-size: 12px;
  }

  p {
    margin-top: 4px;
    font-size: 13px;
  }

  :is(.running, .answered) p::first-letter {
    text-transform: uppercase;
  }

  @media (width < 1000px) {
    time {
      width: 100%;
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
