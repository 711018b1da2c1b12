<!-- The files and projects that the user has added. They are chosen in the system's own dialogs. -->
<script lang="ts">
  import * as engine from "../engine/commands";
  import type { ClientId, Overview, SettingsChange } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import { clientTitle } from "../kit/names";
  import Prose from "../kit/Prose.svelte";
  import { t } from "../words.svelte";

  let { overview }: { overview: Overview } = $props();
  let client: ClientId = $state("claude-code");

  const { extra_files, projects } = $derived(overview.dashboard.settings);

  /** The second click of a double click lands on the next row, which has moved up. */
  const remove = (click: MouseEvent, removal: SettingsChange): unknown =>
    click.detail > 1 || engine.changeSettings(removal);
</script>

{#snippet source(path: string, kind: string, removal: SettingsChange)}
  <p class="row">
    <span class="grow"><code>{path}</code> <span class="muted small"><Prose text={kind} /></span></span>
    <Action class="quiet" aria-label="{t('window-remove')} {path}" run={(click) => remove(click, removal)}>
      {t("window-remove")}
    </Action>
  </p>
{/snippet}

{#each extra_files as file, place (place)}
  {@render source(file.path, `${clientTitle(overview, file.client)} · ${overview.dashboard.extra_files[place] ?? ""}`, {
    "remove-file": place,
  })}
{/each}
{#each projects as path, place (place)}
  {@render source(path, t("window-scope.project"), { "remove-project": place })}
{/each}
<div class="row">
  <Action run={() => engine.addFile(client)}>{t("window-add-file")}</Action>
  <label class="row">
    <span class="muted">{t("window-read-as")}</span>
    <select bind:value={client}>
      {#each overview.clients as { id, title } (id)}<option value={id}>{title}</option>{/each}
    </select>
  </label>
  <span class="grow"></span>
  <Action run={engine.addProject}>{t("window-add-project")}</Action>
</div>
