<script lang="ts">
  import CallDialog from "../call/CallDialog.svelte";
  import type { Overview } from "../engine/types";
  import ProveDialog from "../prove/ProveDialog.svelte";
  import UsageDialog from "../usage/UsageDialog.svelte";
  import BundleDialog from "./BundleDialog.svelte";
  import DeepCheckDialog from "./DeepCheckDialog.svelte";
  import { opened } from "./open.svelte";
  import RepairDialog from "./RepairDialog.svelte";
  import SettingsDialog from "./SettingsDialog.svelte";

  let { overview }: { overview: Overview } = $props();
  const dialogs = $derived([opened() ?? []].flat());
</script>

<!-- A list of one at most: a dialog that is closing keeps its own props while its last answers arrive. -->
{#each dialogs as dialog (dialog)}
  {#if dialog.kind === "settings"}
    <SettingsDialog {overview} />
  {:else if dialog.kind === "usage"}
    <UsageDialog {overview} />
  {:else if dialog.kind === "bundle"}
    <BundleDialog server={dialog.server} />
  {:else if dialog.kind === "repair"}
    <RepairDialog subject={dialog.subject} />
  {:else if dialog.kind === "prove"}
    <ProveDialog offers={dialog.offers} />
  {:else if dialog.kind === "call"}
    <CallDialog detail={dialog.page.detail} name={dialog.name} tool={dialog.tool} />
  {:else}
    <DeepCheckDialog id={dialog.id} />
  {/if}
{/each}
