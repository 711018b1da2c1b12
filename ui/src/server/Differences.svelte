<!-- The fields in which two states of an entry differ. -->
<script lang="ts">
  import type { Difference } from "../engine/types";

  let { differences }: { differences: Difference[] } = $props();
</script>

{#if differences.length > 0}
  <dl class="facts small">
    {#each differences as { field, before, after }, index (index)}
      <dt>{field}</dt>
      <dd>
        {#if before !== null}<del>− {before}</del>{/if}
        {#if after !== null}<ins>+ {after}</ins>{/if}
      </dd>
    {/each}
  </dl>
{/if}

<style>
  dl {
    grid-template-columns: fit-content(35%) minmax(0, 1fr);
  }

  dd > * {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
