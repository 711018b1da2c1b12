<!-- Every file of the bundle, exactly as it will be saved. -->
<script lang="ts">
  import * as engine from "../engine/commands";
  import Action from "../kit/Action.svelte";
  import Dialog from "../kit/Dialog.svelte";
  import Pending from "../kit/Pending.svelte";
  import { tell } from "../kit/toast.svelte";
  import { t } from "../words.svelte";
  import DrawnFile from "./DrawnFile.svelte";
  import { close } from "./open.svelte";

  let { server }: { server?: { id: string; name: string } } = $props();
  let place = $state(0);

  const members = $derived(engine.previewBundle(server?.id ?? null));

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
  <p class="muted small">{t("window-bundle-advice")}</p>
  {#await members}
    <Pending text={t("window-gathering")} />
  {:then members}
    {const member = $derived(members[place])}
    <label class="row">
      {t("window-bundle-files", { count: members.length })}
      <select class="grow" bind:value={place}>
        {#each members as { name }, index (name)}<option value={index}>{name}</option>{/each}
      </select>
    </label>
    {#if member}
      <div class="preview">
        {#if /\.(html|svg)$/.test(member.name)}
          {#key member}<DrawnFile name={member.name} markup={member.text} />{/key}
        {:else}
          <textarea class="grow" readonly aria-label={member.name} value={member.text}></textarea>
        {/if}
      </div>
    {/if}
  {:catch error}
    <Pending {error} />
  {/await}

  {#snippet actions()}
    {#await members}<button class="primary" disabled>{t("window-save-bundle")}</button>{:then}<Action
        class="primary"
        run={save}
      >
        {t("window-save-bundle")}
      </Action>{:catch}<!-- The failure is shown above. -->{/await}
  {/snippet}
</Dialog>

<style>
  .preview {
    display: flex;
    height: 100vh;
    min-height: 120px;
  }

  textarea {
    font: 12.5px/1.5 var(--mono);
    resize: none;
  }
</style>
