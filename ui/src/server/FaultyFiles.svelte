<script lang="ts">
  import { open } from "../dialogs/open.svelte";
  import * as engine from "../engine/commands";
  import type { FileEntry } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import Finding from "../kit/Finding.svelte";
  import { t } from "../words.svelte";

  /** A repair launches servers, so none is offered before monitoring has been started. */
  let { files, repairable }: { files: FileEntry[]; repairable: boolean } = $props();
</script>

<div class="stack">
  <div class="row">
    <h2 class="grow">{t("window-faulty-files", { count: files.length })}</h2>
    {#if repairable}<button class="primary" onclick={() => open({ kind: "repair", subject: { kind: "files" } })}>
        {t("window-review-fix")}
      </button>{/if}
  </div>
  {#each files as file, place (place)}
    <div class="card stack">
      <div class="row">
        <h3 class="grow"><code>{file.path}</code></h3>
        <Action run={() => engine.openFaultyFile(place)}>{t("window-open-config")}</Action>
      </div>
      {#each file.findings as finding, index (index)}<Finding {finding} />{/each}
    </div>
  {/each}
</div>

<style>
  h2 {
    font-size: 18px;
  }
</style>
