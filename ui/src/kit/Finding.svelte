<!-- What happened, the decisive line, and the next step. -->
<script lang="ts">
  import type { Code, WordedFinding } from "../engine/types";
  import { t } from "../words.svelte";
  import Light from "./Light.svelte";
  import Prose from "./Prose.svelte";
  import { SEVERITY_LIGHT } from "./states";

  /** The engine's remedies for these name a terminal command, where the window has a button. */
  const DONE_BY_BUTTON: Code[] = ["bad-arguments", "downloads-on-start", "needs-approval", "no-safe-call"];

  let { finding, lead = false }: { finding: WordedFinding; lead?: boolean } = $props();
  const state = $derived(SEVERITY_LIGHT[finding.severity]);
  const remedy = $derived(
    finding.remedy && DONE_BY_BUTTON.includes(finding.code) ? t(`window-remedy.${finding.code}`) : finding.remedy,
  );
</script>

<div class="finding stack">
  <p class={["message", { lead }]}>
    {#if state && !lead}<Light {state} size={16} />{/if}
    <span><Prose text={finding.message} /></span>
  </p>
  {#if finding.evidence}<pre>{finding.evidence}</pre>{/if}
  {#if remedy}<p class={{ muted: !lead }}><Prose text={remedy} /></p>{/if}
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
