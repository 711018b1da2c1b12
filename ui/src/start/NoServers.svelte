<script lang="ts">
  import Sources from "../dialogs/Sources.svelte";
  import type { Overview } from "../engine/types";
  import Prose from "../kit/Prose.svelte";
  import FaultyFiles from "../server/FaultyFiles.svelte";
  import { t } from "../words.svelte";

  let { overview }: { overview: Overview } = $props();
  const { looked, faulty_files } = $derived(overview.dashboard);
</script>

<div class="stack">
  <h2>{t("window-no-servers")}</h2>
  <p class="muted"><Prose text={t("window-no-servers.next")} /></p>
  {#if faulty_files.length > 0}<FaultyFiles {overview} />{/if}
  <div class="card stack"><Sources {overview} /></div>
  <details class="card" open>
    <summary>{t("window-looked", { count: looked.length })}</summary>
    <pre>{looked.join("\n")}</pre>
  </details>
</div>

<style>
  h2 {
    font-size: 22px;
  }

  pre {
    margin-top: 10px;
  }
</style>
