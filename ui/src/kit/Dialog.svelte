<!-- A modal dialog, open for as long as it is mounted. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { t } from "../words.svelte";
  import Toast from "./Toast.svelte";

  interface Props {
    title: string;
    onclose: () => void;
    wide?: boolean;
    children: Snippet;
    actions?: Snippet;
  }
  let { title, onclose, wide = false, children, actions }: Props = $props();
  const id = $props.id();

  function modal(dialog: HTMLDialogElement): () => void {
    const opener = document.activeElement;
    dialog.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }
</script>

<dialog {@attach modal} {onclose} aria-labelledby={id} class={{ wide }}>
  <h2 {id} class="clip">{title}</h2>
  <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
  <div class="body stack" tabindex="0">{@render children()}</div>
  <Toast />
  <div class="actions row">
    <button onclick={onclose}>{t("window-close")}</button>
    {@render actions?.()}
  </div>
</dialog>

<style>
  dialog[open] {
    display: flex;
    flex-direction: column;
    width: min(640px, 100vw - 48px);
    max-height: calc(100vh - 48px);
    padding: 0;
    border: 1px solid var(--line);
    border-radius: 12px;
    background: var(--surface);
    box-shadow: var(--shadow);
    color: inherit;
  }

  dialog.wide {
    width: min(920px, 100vw - 48px);
  }

  dialog::backdrop {
    background: rgb(10 13 20 / 0.5);
  }

  h2 {
    flex: none;
    padding: 13px 20px;
    border-bottom: 1px solid var(--line);
    font-size: 17px;
  }

  .body {
    gap: 14px;
    padding: 14px 20px 18px;
    scroll-padding-block: 18px;
    overflow-y: auto;
    outline: none;
  }

  .actions {
    flex: none;
    justify-content: flex-end;
    padding: 12px 20px;
    border-top: 1px solid var(--line);
  }
</style>
