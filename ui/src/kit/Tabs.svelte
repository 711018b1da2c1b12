<script lang="ts" generics="Name extends string">
  import type { Snippet } from "svelte";
  import { stepped } from "./keys";

  interface Props {
    names: readonly Name[];
    current: Name;
    label: (name: Name) => string;
    children: Snippet;
  }
  let { names, current = $bindable(), label, children }: Props = $props();
  const id = $props.id();

  function onkeydown(event: KeyboardEvent): void {
    current = stepped(event, names, current, "ArrowLeft", "ArrowRight") ?? current;
    if (event.defaultPrevented) document.getElementById(`${id}-${current}`)?.focus();
  }
</script>

<div role="tablist">
  {#each names as name (name)}
    <button
      role="tab"
      id="{id}-{name}"
      aria-selected={name === current}
      aria-controls={id}
      tabindex={name === current ? 0 : -1}
      onclick={() => (current = name)}
      {onkeydown}
    >
      {label(name)}
    </button>
  {/each}
</div>
<div role="tabpanel" {id} aria-labelledby="{id}-{current}" class="stack">{@render children()}</div>

<style>
  [role="tablist"] {
    display: flex;
    flex-wrap: wrap;
    margin: -10px -16px 14px;
    padding: 0 6px;
    border-bottom: 1px solid var(--line);
  }

  button {
    margin-bottom: -1px;
    padding: 8px 10px;
    border: 0;
    border-bottom: 2px solid transparent;
    border-radius: 6px 6px 0 0;
    background: none;
    color: var(--muted);
  }

  button[aria-selected="true"] {
    border-color: var(--accent);
    color: var(--text);
  }

  @media (width < 1000px) {
    button {
      padding-inline: 5px;
      font-size: 13px;
    }
  }
</style>
