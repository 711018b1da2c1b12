<!-- How the server's tools differ from the known ones, until the user accepts them. -->
<script lang="ts">
  import Diff from "../dialogs/Diff.svelte";
  import * as engine from "../engine/commands";
  import type { ToolDiff } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import Light from "../kit/Light.svelte";
  import Prose from "../kit/Prose.svelte";
  import { dateTime, t } from "../words.svelte";

  let { id, diff }: { id: string; diff: ToolDiff } = $props();
</script>

<section class="card stack" aria-label={t("window-tools-changed")}>
  <div class="row">
    <h3>{t("window-tools-changed")}</h3>
    <time class="muted small grow" datetime={diff.since}>{dateTime(diff.since)}</time>
    <Action run={() => engine.changeServer(id, { "accept-tools": diff.digest })}>{t("window-accept-tools")}</Action>
  </div>
  {#each diff.tools as { name, summary, harmful, lines }, index (index)}
    <div>
      <p class="row">
        {#if harmful}<Light state="warn" size={14} />{/if}
        <code>{name}</code>
        <span class="muted"><Prose text={summary} /></span>
      </p>
      {#if lines.length > 0}<Diff {lines} />{/if}
    </div>
  {/each}
  {#if diff.left_out > 0}<p class="muted">{t("tool-diff.left-out", { count: diff.left_out })}</p>{/if}
</section>

<style>
  h3 {
    margin: 0;
  }

  p.row {
    margin-bottom: 4px;
  }
</style>
