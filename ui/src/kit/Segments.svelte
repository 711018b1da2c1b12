<!-- A choice among a few short options, all in view. -->
<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    options: readonly Value[];
    value: Value;
    name: (option: Value) => string;
  }
  let { label, options, value = $bindable(), name }: Props = $props();
</script>

<div role="group" aria-label={label}>
  {#each options as option (option)}
    <button aria-pressed={option === value} onclick={() => (value = option)}>{name(option)}</button>
  {/each}
</div>

<style>
  div {
    display: flex;
    flex-wrap: wrap;
    width: fit-content;
    padding: 2px;
    border-radius: 8px;
    background: var(--sunken);
  }

  button {
    padding: 2px 9px;
    border-color: transparent;
    border-radius: 6px;
    background: none;
    color: var(--muted);
    font-size: 12.5px;
  }

  button[aria-pressed="true"] {
    border-color: var(--edge);
    background: var(--surface);
    color: var(--text);
  }
</style>
