<!-- What happened, the decisive line, and the next step. -->
<script lang="ts">
  import type { Code, WordedFinding } from "../engine/types";
  import { t } from "../words.svelte";
  import Light from "./Light.svelte";
  import Prose from "./Prose.svelte";
  import { SEVERITY_LIGHT } from "./states";

  /** Where a remedy names this part of a terminal command, the window has a button and its own words for it. */
  const DONE_BY_BUTTON: Partial<Record<Code, string>> = {
    "bad-arguments": "`--",
    "downloads-on-start": "--cold",
    "needs-approval": "trilight approve",
    "no-safe-call": "`--",
    "sign-in-required": "trilight login",
  };

  let { finding, lead = false }: { finding: WordedFinding; lead?: boolean } = $props();
  const state = $derived(SEVERITY_LIGHT[finding.severity]);
  const command = $derived(DONE_BY_BUTTON[finding.code]);
  const remedy = $derived(
    command && finding.remedy?.includes(command) ? t(`window-remedy.${finding.code}`) : finding.remedy,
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
