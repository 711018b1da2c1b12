<!-- How the server's entry has changed, and what differs from when it last worked. -->
<script lang="ts">
  import type { Change, ConfigHistory } from "../engine/types";
  import Prose from "../kit/Prose.svelte";
  import { dateTime, t } from "../words.svelte";
  import Differences from "./Differences.svelte";

  let { history }: { history: ConfigHistory } = $props();
</script>

{#snippet described({ at, summary, differences }: Change)}
  <p><time class="muted" datetime={at}>{dateTime(at)}</time> <Prose text={summary} /></p>
  <Differences {differences} />
{/snippet}

{#if history.since_it_worked}
  <h3>{t("window-since-it-worked")}</h3>
  {@render described(history.since_it_worked)}
  <h3>{t("window-all-changes")}</h3>
{/if}
{#each history.changes as change, index (index)}
  {@render described(change)}
{:else}
  <p class="muted">{t("window-no-changes")}</p>
{/each}

<style>
  time {
    margin-right: 6px;
  }
</style>
