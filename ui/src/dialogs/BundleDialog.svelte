<!-- Every file of the bundle, exactly as it will be saved. -->
<script lang="ts">
  import * as engine from "../engine/commands";
  import type { Member } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import Dialog from "../kit/Dialog.svelte";
  import Pending from "../kit/Pending.svelte";
  import { tell } from "../kit/toast.svelte";
  import { t } from "../words.svelte";
  import { close } from "./open.svelte";

  let { server }: { server?: { id: string; name: string } } = $props();
  let place = $state(0);

  const members = $derived(engine.previewBundle(server?.id ?? null));

  /** The report is shown as its words. The parsed document is inert, and none of it enters this page. */
  function readable({ name, text }: Member): string {
    if (!name.endsWith(".html")) return text;
    const { body } = new DOMParser().parseFromString(text, "text/html");
    for (const drawing of body.querySelectorAll("svg")) drawing.remove();
    for (const part of body.querySelectorAll("h1, h2, h3")) part.before("\n\n");
    for (const part of body.querySelectorAll("br, div, small")) part.before(" ");
    for (const part of body.querySelectorAll("td, th, dt, span")) part.after("  ");
    for (const part of body.querySelectorAll("h1, h2, h3, h4, p, li, tr, dd, pre, summary")) part.after("\n");
    return body.textContent.replace(/\n{3,}/g, "\n\n").trim();
  }

  async function save(): Promise<void> {
    const path = await engine.saveBundle();
    if (path === null) return;
    close();
    tell(t("window-bundle-saved", { path }));
  }
</script>

<Dialog
  title={server ? t("window-bundle-title.one", { name: server.name }) : t("window-bundle-title")}
  onclose={close}
  wide
>
  <p class="muted">{t("window-bundle-advice")}</p>
  {#await members}
    <Pending />
  {:then members}
    {const member = $derived(members[place])}
    <label class="row">
      {t("window-bundle-files", { count: members.length })}
      <select class="grow" bind:value={place}>
        {#each members as { name }, index (name)}<option value={index}>{name}</option>{/each}
      </select>
    </label>
    {#if member}
      <textarea readonly aria-label={member.name} value={readable(member)}></textarea>
    {/if}
  {:catch error}
    <Pending {error} />
  {/await}

  {#snippet actions()}
    {#await members then}<Action class="primary" run={save}>{t("window-save-bundle")}</Action>{/await}
  {/snippet}
</Dialog>

<style>
  textarea {
    height: 440px;
    min-height: 120px;
    font: 12.5px/1.5 var(--mono);
    resize: none;
  }
</style>
