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
  .place {
    position: fixed;
    bottom: 20px;
    left: 50%;
    z-index: 2;
    width: max-content;
    max-width: 560px;
    transform: translateX(-50%);
  }

  /* An open dialog shows its own, above the backdrop. */
  :global(body:has(dialog[open])) > .place {
    display: none;
  }

  .toast {
    padding: 10px 14px;
    border: 1px solid var(--edge);
    border-radius: 10px;
    background: var(--surface);
    box-shadow: var(--shadow);
  }

  .failed {
    border-color: var(--fail);
    background: var(--fail-wash);
  }
</style>
