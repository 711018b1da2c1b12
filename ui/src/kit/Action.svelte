<!-- A button whose work takes time: it cannot be pressed twice, and a failure is shown. -->
<script lang="ts">
  import type { HTMLButtonAttributes } from "svelte/elements";
  import { attempt } from "./toast.svelte";

  let { run, children, ...rest }: { run: (click: MouseEvent) => unknown } & HTMLButtonAttributes = $props();
  let busy = $state(false);

  async function press(click: MouseEvent): Promise<void> {
    if (busy) return;
    busy = true;
    await attempt(() => run(click));
    busy = false;
  }
</script>

<!-- Not `disabled` while busy, which would drop the keyboard's place. -->
<button type="button" {...rest} aria-busy={busy} onclick={press}>{@render children?.()}</button>

<style>
  [aria-busy="true"] {
    cursor: progress;
    animation: breathe 0.7s 0.3s infinite alternate;
  }

  @keyframes breathe {
    to {
      box-shadow: 0 0 0 3px var(--edge);
    }
  }
</style>
