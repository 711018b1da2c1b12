<script lang="ts">
  import type { ServerDetail, ServerRow } from "../engine/types";
  import { t } from "../words.svelte";

  let { row, detail }: { row: ServerRow; detail: ServerDetail } = $props();
</script>

{t(`window-mode-means.${row.mode}`)}
{#if detail.dormant}{t("window-dormant")}{/if}
