<!-- How often the client has called one tool, or what the tool costs while it goes unused. -->
<script lang="ts">
  import type { ToolUsage } from "../engine/types";
  import { t } from "../words.svelte";

  let { tool }: { tool: ToolUsage | undefined } = $props();
</script>

{#if tool?.count}
  <span class="muted small">
    {t("window-usage.tool-calls", { calls: tool.count.calls, failed: tool.count.failed })}
  </span>
{:else if tool?.unused}
  <span class="muted small">{t("window-usage.unused")} · {t("window-usage.tokens", { tokens: tool.tokens })}</span>
{/if}
