<!-- When this server is probed, and how many calls it may cost. -->
<script lang="ts">
  import * as engine from "../engine/commands";
  import type { Mode, ServerChange, ServerDetail, ServerRow } from "../engine/types";
  import NumberField from "../kit/NumberField.svelte";
  import { attempt } from "../kit/toast.svelte";
  import Toggle from "../kit/Toggle.svelte";
  import { t } from "../words.svelte";
  import WhenProbed from "./WhenProbed.svelte";

  const MODES: readonly Mode[] = ["scheduled", "when-idle", "manual", "paused"];

  let { row, detail }: { row: ServerRow; detail: ServerDetail } = $props();
  const change = (change: ServerChange): Promise<void> => engine.changeServer(row.id, change);
  const modeOf = (value: string): Mode | null => MODES.find((mode) => mode === value) ?? null;
</script>

<label class="setting">
  <span>
    {t("window-mode")}
    <small><WhenProbed {row} {detail} /></small>
  </span>
  <select
    value={detail.chosen_mode ?? "automatic"}
    onchange={({ currentTarget }) => attempt(() => change({ mode: modeOf(currentTarget.value) }))}
  >
    <option value="automatic">{t("window-mode.automatic")}</option>
    {#each MODES as mode (mode)}<option value={mode}>{t(`window-mode.${mode}`)}</option>{/each}
  </select>
</label>
{#if row.project}
  <Toggle checked={detail.pinned} save={(pinned) => change({ pinned })}>{t("window-pinned")}</Toggle>
{/if}
<NumberField
  label={t("window-call-cap")}
  value={detail.daily_call_cap}
  min={0}
  max={10000}
  fallback=""
  unit={t("window-calls-today", { count: detail.calls_today })}
  save={(cap) => change({ "daily-call-cap": cap })}
/>
<label class="setting">
  <span>{t("window-host")} <small>{t("window-host.hint")}</small></span>
  <input
    value={detail.host_application}
    placeholder={t("window-host.example")}
    spellcheck="false"
    onchange={({ currentTarget }) => attempt(() => change({ "host-application": currentTarget.value }))}
  />
</label>

<style>
  small {
    display: block;
    color: var(--muted);
    font-size: 12.5px;
  }
</style>
