<!-- What happened, the decisive line, and the next step. -->
<script lang="ts">
  import type { WordedFinding } from "../engine/types";
  import Light from "./Light.svelte";
  import Prose from "./Prose.svelte";
  import { SEVERITY_LIGHT } from "./states";

  let { finding, lead = false }: { finding: WordedFinding; lead?: boolean } = $props();
  const state = $derived(SEVERITY_LIGHT[finding.severity]);
</script>

<div class="finding stack">
  <p class={["message", { lead }]}>
    {#if state && !lead}<Light {state} size={16} />{/if}
    <span><Prose text={finding.message} /></span>
  </p>
  {#if finding.evidence}<pre>{finding.evidence}</pre>{/if}
  {#if finding.remedy}<p class={{ muted: !lead }}><Prose text={finding.remedy} /></p>{/if}
</div>

<style>
  .finding {
    gap: 7px;
  }

  .message {
    display: flex;
    gap: 7px;
    font-weight: 500;
  }

  .message :global(svg) {
    margin-top: 2px;
  }

  .lead {
    font-size: 16px;
    font-weight: 600;
  }
</style>
