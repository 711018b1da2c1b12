<script lang="ts">
  import { open } from "../dialogs/open.svelte";
  import * as engine from "../engine/commands";
  import type { Overview } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import Finding from "../kit/Finding.svelte";
  import { clientTitle } from "../kit/names";
  import { t } from "../words.svelte";

  let { overview }: { overview: Overview } = $props();

  const { faulty_files: files, settings } = $derived(overview.dashboard);
  const faults = $derived(JSON.stringify(files));
  // A repair launches servers, so none is offered before monitoring has been started.
  const consented = $derived(settings.consented);
  const proposals = $derived(faults && consented ? engine.proposeRepairs({ kind: "files" }).catch(() => []) : []);
</script>

<div class="stack">
  <div class="row">
    <h2 class="grow">{t("window-faulty-files", { count: files.length })}</h2>
    {#await proposals then { length }}
      {#if length > 0}
        <button class="primary" onclick={() => open({ kind: "repair", subject: { kind: "files" } })}>
          {t("window-review-fix")}
        </button>
      {/if}
    {/await}
  </div>
  {#each files as file, place (place)}
    <div class="card stack">
      <div class="row">
        <div class="grow">
          <h3>{clientTitle(overview, file.client)}</h3>
          <p class="muted small">{file.path}</p>
        </div>
        <Action run={() => engine.openFaultyFile(place)}>{t("window-open-config")}</Action>
      </div>
      {#each file.findings as finding, index (index)}<Finding {finding} />{/each}
    </div>
  {/each}
</div>

<style>
  h2 {
    font-size: 18px;
    line-height: 32px;
  }
</style>
