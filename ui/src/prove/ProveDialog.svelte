<!-- The call for each unproven server, to untick or change before the one yes. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { close, open } from "../dialogs/open.svelte";
  import * as engine from "../engine/commands";
  import type { Offer } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import Checkbox from "../kit/Checkbox.svelte";
  import Dialog from "../kit/Dialog.svelte";
  import { tell } from "../kit/toast.svelte";
  import { t } from "../words.svelte";
  import { decline } from "./decline";

  let { offers }: { offers: Offer[] } = $props();

  // A browser needs a yes of its own, so it starts unticked.
  const rows = $state(
    untrack(() => offers).map((offer) => ({ offer, call: 0, ticked: offer.suggestions[0]?.cost !== "browser" })),
  );
  const accepted = $derived(rows.flatMap(({ offer, call, ticked }) => (ticked && offer.suggestions[call]?.id) || []));

  async function chooseAnother({ ids: [id = ""], name }: Offer): Promise<void> {
    const page = await engine.serverPage(id);
    if (page) open({ kind: "call", page, name });
  }

  async function prove(): Promise<void> {
    const [suggestions, unticked] = [accepted, rows.filter(({ ticked }) => !ticked).map(({ offer }) => offer)];
    close();
    await decline(unticked);
    tell(await engine.prove(suggestions));
  }
</script>

<Dialog title={t("window-prove-title")} onclose={close} wide>
  <p class="muted">{t("prove-terms")}</p>
  <ul>
    {#each rows as row (row.offer.ids[0])}
      {const suggestion = $derived(row.offer.suggestions[row.call])}
      <li>
        <div class="server">
          <Checkbox checked={row.ticked} onchange={({ currentTarget }) => (row.ticked = currentTarget.checked)}>
            <strong>{row.offer.name}</strong>
          </Checkbox>
          <p class="muted small">{row.offer.clients.join(", ")}</p>
        </div>
        <div class="call">
          <div class="row">
            <select
              class="grow"
              aria-label={t("window-prove-call-for", { name: row.offer.name })}
              bind:value={row.call}
            >
              {#each row.offer.suggestions as { id, tool }, index (id)}<option value={index}>{tool}</option>{/each}
            </select>
            {#if suggestion}<span class="tag">{t(`prove-cost.${suggestion.cost}`)}</span>{/if}
            <Action class="quiet" run={() => chooseAnother(row.offer)}>{t("window-prove-other")}</Action>
          </div>
          {#if suggestion?.description}<p class="two-lines muted small">{suggestion.description}</p>{/if}
        </div>
      </li>
    {/each}
  </ul>

  {#snippet actions()}
    <Action class="primary" disabled={accepted.length === 0} run={prove}>
      {t("window-prove", { count: accepted.length })}
    </Action>
  {/snippet}
</Dialog>

<style>
  li {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 2fr);
    gap: 12px;
    padding: 8px 0;
    border-top: 1px solid var(--line);
  }

  .server {
    overflow-wrap: anywhere;
  }

  .server p {
    padding-left: 24px;
  }

  .call {
    display: grid;
    gap: 3px;
  }
</style>
