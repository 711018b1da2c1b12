<script lang="ts">
  import Dialogs from "./dialogs/Dialogs.svelte";
  import * as engine from "./engine/commands";
  import { live } from "./engine/live.svelte";
  import Header from "./Header.svelte";
  import { lingering } from "./kit/lingering.svelte";
  import Pending from "./kit/Pending.svelte";
  import Toast from "./kit/Toast.svelte";
  import { attempt } from "./kit/toast.svelte";
  import { FILES } from "./list/groups";
  import ServerList from "./list/ServerList.svelte";
  import ProofOffer from "./prove/ProofOffer.svelte";
  import FaultyFiles from "./server/FaultyFiles.svelte";
  import ServerPane from "./server/ServerPane.svelte";
  import NoServers from "./start/NoServers.svelte";
  import Welcome from "./start/Welcome.svelte";
  import { language, speak, t } from "./words.svelte";

  let chosen: string | undefined = $state();
  const answer = live(async () => {
    const overview = await engine.overview();
    chosen = overview.wanted ?? chosen;
    return overview;
  });
  const overview = $derived(answer.value);
  const listed = lingering(() => overview?.dashboard.servers ?? []);
  const servers = $derived(listed.items);
  const files = $derived(overview?.dashboard.faulty_files ?? []);

  // Until the user takes an interest in one, the worst server is shown.
  const exists = $derived(chosen === FILES ? files.length > 0 : servers.some(({ id }) => id === chosen));
  const selected = $derived(exists ? chosen : servers[0]?.id);
  const row = $derived(servers.find(({ id }) => id === selected));
  const hold = (): void => void (chosen = selected);

  $effect(() => {
    if (overview && overview.language !== language()) void attempt(() => engine.words().then(speak));
  });
</script>

{#if !overview}
  <main class="single"><Pending error={answer.error} text={t("window-looking")} /></main>
{:else}
  <Header {overview} error={answer.error} />
  {#if servers.length === 0}
    <main class="single"><NoServers {overview} /></main>
  {:else if !overview.dashboard.settings.consented}
    <Welcome {overview} />
  {:else}
    <ProofOffer {servers} />
    <div class="panes">
      <ServerList {servers} {files} note={overview.dashboard.shared_note} {selected} select={(id) => (chosen = id)} />
      <main onpointerdowncapture={hold} onfocusin={hold}>
        {#if row}
          <ServerPane {row} {servers} select={(id) => (chosen = id)} />
        {:else}
          <FaultyFiles {overview} />
        {/if}
      </main>
    </div>
  {/if}
  <Dialogs {overview} />
{/if}
<Toast />

<style>
  .panes {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / clamp(290px, 34%, 440px) minmax(0, 1fr);
    min-height: 0;
  }

  main {
    position: relative;
    padding: 16px 20px 20px;
    overflow-y: auto;
  }

  .single {
    flex: 1;
    padding: 32px max(24px, 50% - 360px);
  }
</style>
