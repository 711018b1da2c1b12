<!-- A line of a list of checks: its light, its title and what was seen. -->
<script lang="ts">
  import type { State } from "../engine/types";
  import Light from "./Light.svelte";
  import Prose from "./Prose.svelte";

  let { state, title, detail }: { state: State; title: string; detail?: string | null } = $props();
</script>

<li>
  <Light {state} size={18} />
  <div class="grow">
    <p><Prose text={title} /></p>
    {#if detail}<p class="muted small"><Prose text={detail} /></p>{/if}
  </div>
</li>

<style>
  li {
    display: flex;
    gap: 10px;
  }

  li > :global(svg) {
    margin-top: 1px;
  }
</style>
