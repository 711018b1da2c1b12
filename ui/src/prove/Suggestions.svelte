<!-- One server's best calls, each one click away. -->
<script lang="ts">
  import * as engine from "../engine/commands";
  import type { Suggestion } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import { tell } from "../kit/toast.svelte";
  import { t } from "../words.svelte";

  let { suggestions }: { suggestions: Suggestion[] } = $props();
</script>

<div class="row">
  <span>{t("window-prove-with")}</span>
  {#each suggestions as { id, tool, description, cost } (id)}
    <Action title={description} run={async () => tell(await engine.prove([id]))}>
      <code>{tool}</code> <span class="muted small">{t(`prove-cost.${cost}`)}</span>
    </Action>
  {/each}
</div>
