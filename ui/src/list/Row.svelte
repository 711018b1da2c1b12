<script lang="ts">
  import Light from "../kit/Light.svelte";
  import { clientsOf, restOf } from "../kit/names";
  import Prose from "../kit/Prose.svelte";
  import { ATTENTION_LIGHT, LAYERS, lightOf } from "../kit/states";
  import { ago, duration, t } from "../words.svelte";
  import type { Entry } from "./groups";

  let { entry, current, select }: { entry: Entry; current: boolean; select: () => void } = $props();
  const row = $derived(entry[0]);
  const doing = $derived.by(() => {
    if (row.activity) return t(row.activity === "waiting" ? "window-waiting" : "window-probing");
    return restOf(row);
  });
  // A rejected file or a warning is a trouble that none of the three lights shows.
  const mark = $derived(ATTENTION_LIGHT[row.attention]);
  const marked = $derived(
    (mark === "fail" || mark === "warn") && LAYERS.every((layer) => row.layers[layer].state !== mark),
  );

  /** Reading `mark` runs this again when a result moves the row. */
  function keepInView(element: HTMLElement): void {
    if (current && mark) element.scrollIntoView({ block: "nearest" });
  }
</script>

<!-- svelte-ignore a11y_click_events_have_key_events, a11y_interactive_supports_focus (the list box takes the keys) -->
<div
  role="option"
  id={current ? "current-server" : undefined}
  aria-selected={current}
  onclick={select}
  {@attach keepInView}
>
  <p class="line">
    <span class="grow clip" title={row.name}>
      <strong>{row.name}</strong> <span class="muted small">{clientsOf(entry)}</span>
    </span>
    {#if row.project_label}<span class="project muted small" title={row.project}>{row.project_label}</span>{/if}
    {#if row.handshake_ms !== null}<span class="took muted small">{duration(row.handshake_ms)}</span>{/if}
    <span class="lights">
      {#each LAYERS as layer (layer)}<Light state={lightOf(row, layer)} of={t(`layer-${layer}`)} size={19} />{/each}
    </span>
  </p>
  <p class="line second">
    <span class="summary grow two-lines">
      {#if marked}<Light state={mark} size={13} />{/if}
      <Prose text={row.summary} />
    </span>
    <span class={["when muted", { age: !doing }]}>{doing ?? (row.probed_at && ago(row.probed_at))}</span>
  </p>
</div>

<style>
  [role="option"] {
    padding: 8px 10px;
    border: 1px solid transparent;
    border-radius: 8px;
    cursor: pointer;
  }

  [role="option"]:hover {
    background: var(--page);
  }

  [role="option"][aria-selected="true"] {
    border-color: var(--accent);
    background: var(--accent-wash);
  }

  .line {
    display: flex;
    align-items: center;
    gap: 8px;
  }

  strong {
    margin-right: 2px;
    font-weight: 600;
  }

  .project {
    white-space: nowrap;
  }

  .lights {
    display: flex;
    gap: 4px;
  }

  .second {
    align-items: baseline;
    gap: 12px;
    margin-top: 2px;
    font-size: 13px;
  }

  .summary :global(svg) {
    margin-right: 2px;
    vertical-align: -2px;
  }

  .summary :global(code) {
    padding: 0;
    background: none;
  }

  .when {
    font-size: 12px;
    white-space: nowrap;
  }

  @media (width < 1000px) {
    .took,
    .age {
      display: none;
    }
  }
</style>
