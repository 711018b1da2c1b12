<!-- How the server's entry has changed, and what differs from when it last worked. -->
<script lang="ts">
  import type { ConfigHistory } from "../engine/types";
  import Prose from "../kit/Prose.svelte";
  import { dateTime, t } from "../words.svelte";
  import Differences from "./Differences.svelte";

  let { history }: { history: ConfigHistory } = $props();

  const since = $derived(history.since_it_worked);
</script>

{#snippet moment(at: string)}<time class="muted" datetime={at}>{dateTime(at)}</time>{/snippet}

{#if since}
  <h3>{since.summary} {@render moment(since.at)}</h3>
  <Differences differences={since.differences} />
  <h3>{t("window-all-changes")}</h3>
{/if}
{#each history.changes as { at, summary, differences }, index (index)}
  <p>{@render moment(at)} <Prose text={summary} /></p>
  <Differences {differences} />
{:else}
  <p class="muted">{t("window-no-changes")}</p>
{/each}

<style>
  time {
    margin-right: 6px;
    font-weight: 400;
  }
</style>
