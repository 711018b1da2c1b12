<!-- The yes to reading transcripts, always with the sentence that says what is read and what is kept. -->
<script lang="ts">
  import * as engine from "../engine/commands";
  import Toggle from "../kit/Toggle.svelte";
  import { t } from "../words.svelte";

  let { allowed }: { allowed: boolean } = $props();
</script>

<div>
  <Toggle checked={allowed} save={(transcripts) => engine.changeSettings({ transcripts })}>
    {t("window-transcripts")}
  </Toggle>
  <p class="muted small">{t("transcripts-terms")} {allowed ? t("window-transcripts.forgets") : ""}</p>
</div>

<style>
  p {
    margin: 2px 0 0 24px;
  }
</style>
