<script lang="ts">
  import * as engine from "../engine/commands";
  import Dialog from "../kit/Dialog.svelte";
  import Marked from "../kit/Marked.svelte";
  import Pending from "../kit/Pending.svelte";
  import Prose from "../kit/Prose.svelte";
  import { t } from "../words.svelte";
  import { close } from "./open.svelte";

  let { id }: { id: string } = $props();
</script>

<Dialog title={t("deep-title")} onclose={close}>
  {#await engine.deepCheck(id)}
    <Pending text={t("window-probing")} />
  {:then { hops, message, evidence, remedy }}
    <p role="status"><strong><Prose text={message} /></strong></p>
    {#if evidence}<pre>{evidence}</pre>{/if}
    {#if remedy}<p><Prose text={remedy} /></p>{/if}
    <ol class="stack">
      {#each hops as { hop, title, state } (hop)}<Marked {state} {title} />{/each}
    </ol>
  {:catch error}
    <Pending {error} />
  {/await}
</Dialog>
