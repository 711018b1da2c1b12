<script lang="ts">
  import { open } from "../dialogs/open.svelte";
  import * as engine from "../engine/commands";
  import type { ChecklistItem, ServerRow, State } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import { copy } from "../kit/clipboard";
  import Marked from "../kit/Marked.svelte";
  import { t } from "../words.svelte";

  const LIGHT: Record<ChecklistItem["mark"], State> = { ticked: "pass", open: "unproven", failed: "fail" };

  let { row, items }: { row: ServerRow; items: ChecklistItem[] } = $props();
</script>

<ul class="stack">
  {#each items as { mark, title, detail }, index (index)}<Marked state={LIGHT[mark]} {title} {detail} />{/each}
</ul>
<div class="row">
  <Action run={() => copy(engine.diagnosis(row.id))}>{t("window-copy-diagnosis")}</Action>
  <button onclick={() => open({ kind: "bundle", server: row })}>{t("window-export-server")}</button>
</div>
