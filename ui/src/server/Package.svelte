<!-- What can be asked about a server's package. Each of these reaches its registry, so each waits for a click. -->
<script lang="ts">
  import { open } from "../dialogs/open.svelte";
  import * as engine from "../engine/commands";
  import type { Code, ProbeKind, ServerDetail, ServerPage, ServerRow } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import Prose from "../kit/Prose.svelte";
  import { duration, t } from "../words.svelte";

  let { row, page }: { row: ServerRow; page: ServerPage } = $props();
  let results: Partial<Record<ProbeKind, string>> = $state({});

  const about = ({ findings }: ServerDetail, code: Code): string | undefined =>
    findings.find((finding) => finding.code === code)?.message;

  const coldResult = (detail: ServerDetail): string =>
    about(detail, "cold-start-slow") ??
    (detail.cold_ms === null ? t("window-cold.none") : t("window-cold.took", { took: duration(detail.cold_ms) }));

  const registryResult = (detail: ServerDetail): string => about(detail, "stale-package") ?? t("window-registry.none");

  async function ask(kind: ProbeKind, resultIn: (detail: ServerDetail) => string): Promise<void> {
    const { id } = row;
    results[kind] = t("window-probing");
    try {
      await engine.probe(id, kind);
      const after = await engine.serverPage(id);
      results[kind] = after ? resultIn(after.detail) : undefined;
    } catch (error) {
      results[kind] = undefined;
      throw error;
    }
  }
</script>

{#snippet question(kind: ProbeKind, resultIn: (detail: ServerDetail) => string)}
  <li>
    <div class="grow">
      <p class="muted small">{t(`window-${kind}.hint`)}</p>
      <p role="status"><Prose text={results[kind] ?? ""} /></p>
    </div>
    <Action run={() => ask(kind, resultIn)}>{t(`window-${kind}`)}</Action>
  </li>
{/snippet}

<ul>
  {#if page.detail.from_package}
    {@render question("cold", coldResult)}
    {@render question("registry", registryResult)}
  {/if}
  {#if page.updatable}
    <li>
      <p class="grow muted small">{t("window-update.hint")}</p>
      <button onclick={() => open({ kind: "repair", subject: { kind: "update", id: row.id } })}>
        {t("window-update")}
      </button>
    </li>
  {/if}
</ul>

<style>
  li {
    display: flex;
    align-items: center;
    gap: 16px;
    padding-top: 10px;
    border-top: 1px solid var(--line);
  }

  li + li {
    margin-top: 10px;
  }
</style>
