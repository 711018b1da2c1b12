<!-- What a tool says of itself. -->
<script lang="ts">
  import type { ToolSummary } from "../engine/types";
  import { t } from "../words.svelte";

  let { tool }: { tool: ToolSummary } = $props();
</script>

<span class={["tag", { safe: tool.read_only }]}>
  {t(tool.read_only ? "window-hint.read-only" : "window-hint.may-write")}
</span>
{#if tool.open_world}<span class="tag">{t("window-hint.open-world")}</span>{/if}

<style>
  .safe {
    background: var(--accent-wash);
    color: var(--accent);
  }
</style>
