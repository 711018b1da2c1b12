<!-- A checkbox that is saved at once, and springs back if saving fails. -->
<script lang="ts">
  import type { Snippet } from "svelte";
  import { attempt } from "./toast.svelte";

  let { checked, save, children }: { checked: boolean; save: (checked: boolean) => Promise<void>; children: Snippet } =
    $props();

  async function onchange({ currentTarget: input }: { currentTarget: HTMLInputElement }): Promise<void> {
    if (!(await attempt(() => save(input.checked)))) input.checked = checked;
  }
</script>

<label><input type="checkbox" {checked} {onchange} /><span>{@render children()}</span></label>

<style>
  label {
    display: flex;
    gap: 8px;
    width: fit-content;
  }

  input {
    flex: none;
    width: 15px;
    height: 15px;
    margin: 3px 0 0;
  }
</style>
