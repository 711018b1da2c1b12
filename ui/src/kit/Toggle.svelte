<!-- A checkbox that is saved at once, and springs back if saving fails. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import Checkbox from "./Checkbox.svelte";
  import { attempt } from "./toast.svelte";

  let { checked, save, children }: { checked: boolean; save: (checked: boolean) => Promise<void>; children: Snippet } =
    $props();

  async function onchange({ currentTarget: input }: { currentTarget: HTMLInputElement }): Promise<void> {
    if (!(await attempt(() => save(input.checked)))) input.checked = checked;
  }
</script>

<Checkbox {checked} {onchange}>{@render children()}</Checkbox>
