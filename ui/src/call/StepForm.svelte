<!-- One call: the tool, a form made from its input schema, and the text that the answer must hold. -->
<script lang="ts">
  import type { ToolSummary } from "../engine/types";
  import { t } from "../words.svelte";
  import ArgumentField from "./ArgumentField.svelte";
  import { draftOf, type Draft } from "./draft";
  import Hints from "./Hints.svelte";

  let { tools, draft = $bindable() }: { tools: ToolSummary[]; draft: Draft } = $props();

  const groups = $derived(
    [true, false]
      .map((safe) => ({ safe, members: tools.filter((tool) => Boolean(tool.read_only) === safe) }))
      .filter(({ members }) => members.length > 0),
  );
  const tool = $derived(tools.find(({ name }) => name === draft.tool));
</script>

<div class="row">
  <select
    class="grow"
    aria-label={t("window-tool")}
    required
    value={draft.tool}
    onchange={({ currentTarget }) => (draft = draftOf(tools, currentTarget.value))}
  >
    <option value="" disabled>{t("window-tool.choose")}</option>
    {#if draft.tool && !tool}<option value={draft.tool}>{draft.tool}</option>{/if}
    {#each groups as { safe, members } (safe)}
      <optgroup label={t(safe ? "window-hint.read-only" : "window-hint.may-write")}>
        {#each members as { name }, index (index)}<option value={name}>{name}</option>{/each}
      </optgroup>
    {/each}
  </select>
  {#if tool}<Hints {tool} />{/if}
</div>
{#if draft.tool}
  {#if tool?.description}<p class="muted small">{tool.description}</p>{/if}
  {#each draft.fields as field, index (field.name)}<ArgumentField {field} bind:text={draft.texts[index]} />{/each}
  <label>
    {t("window-expect")}
    <input bind:value={draft.expect} spellcheck="false" />
  </label>
{/if}

<style>
  label {
    display: grid;
    gap: 3px;
  }
</style>
