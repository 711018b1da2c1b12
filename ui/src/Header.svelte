<!-- The state of the whole machine in one line, and whatever qualifies it. -->
<script lang="ts">
  import { open } from "./dialogs/open.svelte";
  import * as engine from "./engine/commands";
  import type { Overview } from "./engine/types";
  import Action from "./kit/Action.svelte";
  import Light from "./kit/Light.svelte";
  import { ATTENTION_LIGHT } from "./kit/states";
  import { ago, t } from "./words.svelte";

  let { overview, error }: { overview: Overview; error: string | undefined } = $props();

  const { headline, remainder, worst, last_probed, servers, settings, warnings } = $derived(overview.dashboard);
  let dismissed: string[] = $state([]);
  const notices = $derived([error ?? [], warnings].flat().filter((notice) => !dismissed.includes(notice)));
  const watching = $derived(settings.consented && (servers.length > 0 || worst === "broken"));
  const running = $derived(servers.filter((row) => row.activity !== null).length);
  const progress = $derived(
    running > 0
      ? t("window-probing-count", { count: running })
      : last_probed && t("window-probed", { ago: ago(last_probed) }),
  );
</script>

<header>
  <div class="bar">
    {#if watching}<Light state={ATTENTION_LIGHT[worst]} size={26} />{/if}
    <div class="grow">
      <h1 class="clip" aria-live="polite" title={watching ? headline : undefined}>
        {watching ? headline : "Trilight"}
      </h1>
      <p class="muted small clip">
        {watching ? [remainder, progress].filter(Boolean).join(" · ") : t("window-tagline")}
      </p>
    </div>
    {#if overview.demo}<span class="tag" title={t("window-demo.hint")}>{t("window-demo")}</span>{/if}
    {#if watching}<button onclick={() => open({ kind: "usage" })}>{t("window-usage")}</button>{/if}
    {#if watching}<button onclick={() => open({ kind: "bundle" })}>{t("window-export-bundle")}</button>{/if}
    <button onclick={() => open({ kind: "settings" })}>{t("window-settings")}</button>
    {#if watching}<Action class="primary" run={engine.probeAll}>{t("window-probe-all")}</Action>{/if}
  </div>
  {#if watching && settings.paused}
    <p class="notice row">
      <span class="grow">{t("window-paused")}</span>
      <Action class="quiet" run={() => engine.changeSettings({ paused: false })}>{t("window-resume")}</Action>
    </p>
  {/if}
  {#each notices as notice, index (index)}
    <p class="notice row" role="alert">
      <span class="grow">{notice}</span>
      <button class="quiet" onclick={() => dismissed.push(notice)}>{t("window-dismiss")}</button>
    </p>
  {/each}
</header>

<style>
  header {
    flex: none;
    border-bottom: 1px solid var(--line);
    background: var(--surface);
  }

  .bar {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 9px 20px 9px 16px;
  }

  .bar > :global(svg) {
    margin-right: 4px;
  }

  h1 {
    font-size: 17px;
    line-height: 1.3;
  }

  .notice {
    padding: 5px 16px;
    border-top: 1px solid var(--line);
    background: var(--warn-wash);
  }
</style>
