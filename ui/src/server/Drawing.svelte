<!-- A chart that the engine has drawn, in this theme's colours. -->
<script lang="ts">
  let { svg }: { svg: string } = $props();
</script>

<!-- eslint-disable-next-line svelte/no-at-html-tags -- drawn by the engine, with no text of a server's in it -->
<div class="drawing">{@html svg}</div>

<style>
  /* The colours are the constants of report/chart/draw.rs. */
  .drawing :global {
    svg {
      display: block;
      width: 100%;
      height: auto;
    }
    text {
      font-family: var(--sans);
    }
    [fill="#5F6673"] {
      fill: var(--muted);
    }
    [fill="#E2E5EA"] {
      fill: var(--line);
    }
    [fill="#2D62D9"] {
      fill: var(--accent);
    }
    [fill="#7950C8"] {
      fill: var(--cold);
    }
    [fill="#1E8A4C"] {
      fill: var(--pass);
    }
    [fill="#C92F3C"] {
      fill: var(--fail);
    }
    [stroke="#E2E5EA"] {
      stroke: var(--line);
    }
    [stroke="#2D62D9"] {
      stroke: var(--accent);
    }
    [stroke="#C92F3C"] {
      stroke: var(--fail);
    }
  }
</style>
