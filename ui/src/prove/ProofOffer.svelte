<!-- After a round of probes: the servers that one yes would prove. -->
<script lang="ts">
  import { open } from "../dialogs/open.svelte";
  import * as engine from "../engine/commands";
  import { live } from "../engine/live.svelte";
  import type { Offer, ServerRow } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import { t } from "../words.svelte";
  import { decline } from "./decline";

  let { servers }: { servers: ServerRow[] } = $props();

  // While probes run, the count would change under the user's eyes, so the last one stays.
  const probing = $derived(servers.some(({ activity }) => activity !== null));
  let settled: Offer[] = [];
  const answer = live(async () => (probing ? settled : (settled = await engine.offers())));
  const offers = $derived((answer.value ?? []).filter(({ declined }) => !declined));
</script>

{#if offers.length > 0}
  <section class="row" aria-label={t("window-prove-title")}>
    <p class="grow">{t("prove-offer", { count: offers.length })}</p>
    <Action class="quiet" run={() => decline(offers)}>{t("window-prove-decline")}</Action>
    <button class="primary" onclick={() => open({ kind: "prove", offers })}>{t("window-prove-review")}</button>
  </section>
{/if}

<style>
  section {
    flex: none;
    padding: 6px 20px 6px 16px;
    border-bottom: 1px solid var(--line);
    background: var(--accent-wash);
  }
</style>
