<script lang="ts">
  import type { DiffLine } from "../engine/types";

  let { lines }: { lines: DiffLine[] } = $props();
</script>

<div class="diff">
  {#each lines as { kind, text }, index (index)}
    {#if kind === "removed"}
      <del>{`− ${text}`}</del>
    {:else if kind === "added"}
      <ins>{`+ ${text}`}</ins>
    {:else}
      <p class="muted">{`  ${text}`}</p>
    {/if}
  {/each}
</div>

<style>
  .diff {
    padding: 6px 0;
    border: 1px solid var(--line);
    border-radius: 6px;
    font: 12.5px/1.55 var(--mono);
  }

  .diff > * {
    padding: 0 8px 0 calc(8px + 2ch);
    text-indent: -2ch;
    white-space: pre-wrap;
    word-break: break-all;
  }
</style>
