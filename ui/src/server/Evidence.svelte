<!-- The last probe as it happened: the steps of the connection, then every line in order. -->
<script lang="ts">
  import type { ServerDetail } from "../engine/types";
  import Light from "../kit/Light.svelte";
  import Marked from "../kit/Marked.svelte";
  import { dateTime, duration, t } from "../words.svelte";

  let { detail }: { detail: ServerDetail } = $props();

  const { steps, transcript, server_info, memory_kib, tool_list_bytes, recipe, observer } = $derived(detail.details);
  const facts = $derived(
    Object.entries({
      server: server_info,
      protocol: detail.protocol,
      recipe,
      memory: memory_kib && `${(memory_kib / 1024).toFixed(1)} MiB`,
      "list-size": tool_list_bytes && `${(tool_list_bytes / 1024).toFixed(1)} KiB`,
      observer: observer && t(`observer.${observer}`),
    }).filter(([, value]) => value),
  );
</script>

{#if facts.length > 0}
  <dl>
    {#each facts as [name, value] (name)}
      <div>
        <dt class="muted small">{t(`window-fact.${name}`)}</dt>
        <dd>{value}</dd>
      </div>
    {/each}
  </dl>
{/if}
{#if detail.last_connection}
  {const { at, connected, line } = $derived(detail.last_connection)}
  {const title = $derived(
    t(connected ? "window-client-log.connected" : "window-client-log.failed", { at: dateTime(at) }),
  )}
  <ul><Marked state={connected ? "pass" : "fail"} {title} detail={line} /></ul>
{/if}
{#if steps.length > 0}
  <ol class="row steps">
    {#each steps as { stage, ms, passed }, index (index)}
      <li class="row">
        <Light state={passed ? "pass" : "fail"} size={15} />
        {t(`window-stage.${stage}`)}
        <span class="muted">{duration(ms)}</span>
      </li>
    {/each}
  </ol>
{/if}
{#if transcript.length === 0}
  <p class="muted">{t("window-no-transcript")}</p>
{:else}
  <table class="small">
    <thead>
      <tr>
        <th>{t("window-transcript.time")}</th><th>{t("window-transcript.channel")}</th><th>
          {t("window-transcript.text")}
        </th>
      </tr>
    </thead>
    <tbody>
      {#each transcript as { ms, channel, text }, index (index)}
        <tr class={channel}>
          <td class="muted">{t("duration-ms", { n: ms })}</td>
          <td class="channel">{t(`window-channel.${channel}`)}</td>
          <td class="text">{text}</td>
        </tr>
      {/each}
    </tbody>
  </table>
{/if}

<style>
  .steps {
    gap: 4px 16px;
  }

  .steps li {
    gap: 5px;
  }

  /* Side by side, so that the transcript begins in view. */
  dl {
    display: flex;
    flex-wrap: wrap;
    gap: 6px 24px;
  }

  td {
    white-space: nowrap;
  }

  .text {
    width: 100%;
    font: 12px/1.5 var(--mono);
    white-space: pre-wrap;
  }

  .sent .channel {
    color: var(--accent);
  }

  .stderr td + td,
  .stdout td + td {
    color: var(--warn);
  }
</style>
