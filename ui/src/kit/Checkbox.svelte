<script lang="ts">
  import type { HTMLInputAttributes } from "svelte/elements";

  let { children, ...rest }: HTMLInputAttributes = $props();
</script>

<label><input type="checkbox" {...rest} /><span>{@render children?.()}</span></label>

<style>
  label {
    display: flex;
    gap: 8px;
    width: fit-content;
  }

  /* Drawn here, since WebKitGTK's empty box is solid white in the dark theme and looks ticked. */
  input {
    display: grid;
    flex: none;
    place-content: center;
    width: 16px;
    height: 16px;
    margin: 2px 0 0;
    padding: 0;
    border-radius: 4px;
  }

  input:checked {
    border-color: var(--accent-fill);
    background: var(--accent-fill);
  }

  input:checked::before {
    width: 4px;
    height: 8px;
    margin-top: -2px;
    border: solid #ffffff;
    border-width: 0 2px 2px 0;
    content: "";
    rotate: 45deg;
  }
</style>
