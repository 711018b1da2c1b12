<!-- Says that the lights rest on Trilight's own sign-in, and ends that sign-in. -->
<script lang="ts">
  import * as engine from "../engine/commands";
  import type { WordedFinding } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import { tell } from "../kit/toast.svelte";
  import { t } from "../words.svelte";

  let { id, name, note }: { id: string; name: string; note: WordedFinding | undefined } = $props();

  async function signOut(): Promise<void> {
    const about = { name };
    const outcomes = await engine.signOut(id);
    tell(outcomes.map((revocation) => t(`logout-done.${revocation}`, about)).join(" "));
  }
</script>

<p class="card row">
  <span class="grow">{note?.message ?? t("window-signed-in")}</span>
  <Action run={signOut}>{t("window-sign-out")}</Action>
</p>

<style>
  p {
    padding-block: 8px;
  }
</style>
