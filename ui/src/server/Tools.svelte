<script lang="ts">
  import Hints from "../call/Hints.svelte";
  import { open } from "../dialogs/open.svelte";
  import * as engine from "../engine/commands";
  import type { ServerPage, ServerRow } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import Prose from "../kit/Prose.svelte";
  import ToolUse from "../usage/ToolUse.svelte";
  import { t } from "../words.svelte";

  const PAGE = 100;

  let { row, page }: { row: ServerRow; page: ServerPage } = $props();
  let shown = $state(PAGE);

  const { details, saved_steps, allowed } = $derived(page.detail);
  const choose = (tool?: string): void => open({ kind: "call", page, name: row.name, tool });
</script>

{#if details.tools.length === 0}
  <p class="muted">{t("window-no-tools")}</p>
{:else}
  <div class="row">
    <dl class="facts call">
      <dt>{t("window-calls")}</dt>
      <dd><Prose text={row.calls} /></dd>
    </dl>
    {#if saved_steps.length > 0}
      <Action run={() => engine.saveCheck(row.id, [])}>{t("window-forget-check")}</Action>
    {/if}
    {#if allowed.length > 0}
      <Action run={() => engine.changeServer(row.id, { allowed: false })}>{t("window-disallow")}</Action>
    {/if}
    <button onclick={() => choose()}>{t("window-choose-call")}</button>
  </div>
  {#if details.tools_added.length > 0}<p>{t("window-tools-added", { names: details.tools_added.join(", ") })}</p>{/if}
  {#if details.tools_removed.length > 0}
    <p>{t("window-tools-removed", { names: details.tools_removed.join(", ") })}</p>
  {/if}
  <ul>
    {#each details.tools.slice(0, shown) as tool, index (index)}
      <li>
        <div class="row">
          <code>{tool.name}</code>
          <Hints {tool} />
          <ToolUse tool={page.usage?.tools.find(({ name }) => name === tool.name)} />
          <span class="grow"></span>
          <button class="quiet" aria-label="{t('window-try-tool')} {tool.name}" onclick={() => choose(tool.name)}>
            {t("window-try-tool")}
          </button>
        </div>
        {#if tool.description}<p class="two-lines muted small">{tool.description}</p>{/if}
      </li>
    {/each}
  </ul>
  {#if details.tools.length > shown}
    <button onclick={() => (shown += PAGE)}>{t("window-more-tools", { count: details.tools.length - shown })}</button>
  {/if}
{/if}

<style>
  .call {
    flex: 1 1 320px;
    column-gap: 12px;
  }

  li {
    padding: 7px 0;
    border-top: 1px solid var(--line);
  }
</style>
