<!-- One light. Each state has its own shape and mark, so that colour is never the only sign. -->
<script lang="ts">
  import type { State } from "../engine/types";
  import { t } from "../words.svelte";

  let { state, of, size = 20 }: { state: State | "running" | "answered"; of?: string; size?: number } = $props();

  const label = $derived([of, t(`window-state.${state}`)].filter(Boolean).join(": "));
</script>

<svg viewBox="0 0 20 20" width={size} height={size} role="img" aria-label={label} data-state={state}>
  <title>{label}</title>
  {#if state === "pass"}
    <circle cx="10" cy="10" r="9.5" fill="var(--pass)" />
    <path d="m6 10.3 2.8 2.8 5.2-5.8" stroke="var(--on-state)" />
  {:else if state === "warn"}
    <path d="M10 2.2 18.5 17.5h-17z" fill="var(--warn-fill)" stroke="var(--warn-fill)" stroke-width="2.6" />
    <path d="M10 7.5v4.3m0 3.4v.01" stroke="#241a00" />
  {:else if state === "fail"}
    <rect x="1" y="1" width="18" height="18" rx="4" fill="var(--fail)" />
    <path d="m6.7 6.7 6.6 6.6m0-6.6-6.6 6.6" stroke="var(--on-state)" />
  {:else if state === "unproven"}
    <path d="m10 1 9 9-9 9-9-9z" stroke="var(--muted)" stroke-width="1.4" />
    <path d="M8 8.2a2 2 0 1 1 3 1.7c-.7.4-1 .7-1 1.3m0 2.6v.01" stroke="var(--muted)" stroke-width="1.6" />
  {:else if state === "running"}
    <circle cx="10" cy="10" r="8" stroke="var(--line)" />
    <path d="M10 2a8 8 0 0 1 8 8" stroke="var(--accent)" />
  {:else if state === "answered"}
    <circle cx="10" cy="10" r="8" stroke="var(--accent)" />
    <circle cx="10" cy="10" r="3" fill="var(--accent)" />
  {:else}
    <circle cx="10" cy="10" r="9" fill="var(--sunken)" stroke="var(--line)" stroke-width="1" />
    <path d="M7 10h6" stroke="var(--edge)" />
  {/if}
</svg>

<style>
  svg {
    flex: none;
    fill: none;
    stroke-width: 2;
    stroke-linecap: round;
    stroke-linejoin: round;
  }

  svg[data-state="running"] {
    animation: turn 1s steps(12) infinite;
  }

  @keyframes turn {
    to {
      rotate: 360deg;
    }
  }
</style>
