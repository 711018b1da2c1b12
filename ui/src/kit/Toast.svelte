<script lang="ts">
  import { t } from "../words.svelte";
  import Prose from "./Prose.svelte";
  import { toast } from "./toast.svelte";
</script>

<div class="place" role="status">
  {#if toast.now}
    <div class={["toast row", { failed: toast.now.failed }]}>
      <p class="grow"><Prose text={toast.now.text} /></p>
      <button class="quiet" onclick={() => (toast.now = null)}>{t("window-dismiss")}</button>
    </div>
  {/if}
</div>

<style>
  :global(body) > .place {
    position: fixed;
    right: 24px;
    bottom: 20px;
    z-index: 2;
    max-width: min(560px, 55vw);
    filter: drop-shadow(0 4px 12px rgb(0 0 0 / 0.3));
  }

  :global(dialog) .toast {
    margin: 8px 20px;
  }

  /* An open dialog shows its own, above its buttons. */
  :global(body:has(dialog[open])) > .place {
    display: none;
  }

  .toast {
    padding: 10px 14px;
    border: 1px solid var(--edge);
    border-radius: 10px;
    background: var(--surface);
  }

  .failed {
    border-color: var(--fail);
    background: var(--fail-wash);
  }
</style>
