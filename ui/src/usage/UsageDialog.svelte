<!-- Every server's real calls, with the unused servers and tools first. -->
<script lang="ts">
  import { close } from "../dialogs/open.svelte";
  import * as engine from "../engine/commands";
  import { live } from "../engine/live.svelte";
  import type { Overview } from "../engine/types";
  import Dialog from "../kit/Dialog.svelte";
  import Pending from "../kit/Pending.svelte";
  import { t } from "../words.svelte";
  import Transcripts from "./Transcripts.svelte";

  let { overview }: { overview: Overview } = $props();

  const answer = live(engine.usage);
  const servers = $derived(answer.value ?? []);
  const unused = $derived({
    servers: servers.filter((server) => server.unused).length,
    tokens: servers.reduce((sum, server) => sum + server.unused_tokens, 0),
  });
</script>

<Dialog title={t("window-usage.title")} onclose={close} wide>
  {#if answer.value}
    <div>
      <h3>{t(unused.servers + unused.tokens > 0 ? "window-usage.total" : "window-usage.nothing", unused)}</h3>
      <p class="muted small">{t("window-usage.cost")}</p>
    </div>
    <ul>
      {#each servers as server (server.id)}
        {const idle = $derived(server.tools.filter((tool) => tool.unused))}
        <li>
          <p class="row">
            <strong class="clip">{server.name}</strong>
            {#if server.unused}<span class="tag">{t("window-usage.unused")}</span>{/if}
            <span class="grow muted small">{server.summary}</span>
            {#if server.tokens !== null}<span class="small">
                {t("window-usage.tokens", { tokens: server.tokens })}
              </span>{/if}
          </p>
          {#if !server.unused && idle.length > 0}
            {const share = $derived({ unused: idle.length, count: server.tools.length, tokens: server.unused_tokens })}
            <details class="small">
              <summary>{t("window-usage.unused-tools", share)}</summary>
              <p class="row">
                {#each idle as tool, index (index)}<code>{tool.name}</code>{/each}
              </p>
            </details>
          {/if}
        </li>
      {/each}
    </ul>
  {:else}
    <Pending error={answer.error} />
  {/if}
  <Transcripts allowed={overview.dashboard.settings.transcripts} />
</Dialog>

<style>
  li {
    padding: 7px 0;
    border-top: 1px solid var(--line);
  }

  details {
    margin-top: 4px;
  }
</style>
