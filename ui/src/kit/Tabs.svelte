<script lang="ts" generics="Name extends string">
  import { tick, type Snippet } from "svelte";
  import { stepped } from "./keys";

  /** With less of the panel in view than this, choosing a tab would seem to do nothing. */
  const LEAST_SHOWN_PX = 160;

  interface Props {
    names: readonly Name[];
    current: Name;
    label: (name: Name) => string;
    children: Snippet;
  }
  let { names, current = $bindable(), label, children }: Props = $props();
  const id = $props.id();

  async function choose(name: Name): Promise<void> {
    current = name;
    await tick();
    const tab = document.getElementById(`${id}-${name}`);
    tab?.focus();
    if (tab && innerHeight - tab.getBoundingClientRect().bottom < LEAST_SHOWN_PX) tab.scrollIntoView();
  }

  function onkeydown(event: KeyboardEvent): void {
    const next = stepped(event, names, current, "ArrowLeft", "ArrowRight");
    if (next) void choose(next);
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
      onclick={() => choose(name)}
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
    scroll-margin-top: 16px;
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
