<!-- Every choice is saved as it is made. -->
<script lang="ts">
  import * as engine from "../engine/commands";
  import { live } from "../engine/live.svelte";
  import type { Language, Overview } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import Dialog from "../kit/Dialog.svelte";
  import IntervalField from "../kit/IntervalField.svelte";
  import NumberField from "../kit/NumberField.svelte";
  import { attempt } from "../kit/toast.svelte";
  import Toggle from "../kit/Toggle.svelte";
  import Transcripts from "../usage/Transcripts.svelte";
  import { dateTime, t } from "../words.svelte";
  import { close } from "./open.svelte";
  import Sources from "./Sources.svelte";

  const LANGUAGES: Record<Language, string> = { en: "English", ja: "日本語" };

  let { overview }: { overview: Overview } = $props();

  const change = engine.changeSettings;
  const page = live(engine.settingsPage);
  const settings = $derived(overview.dashboard.settings);
  const until = $derived(page.value?.snoozed_until);
  const seconds = (ms?: number | null): number | null => (ms ? Math.round(ms / 1000) : null);
</script>

<Dialog title={t("window-settings")} onclose={close}>
  <section class="stack">
    <h3>{t("window-section.general")}</h3>
    <label class="setting">
      {t("window-language")}
      <select
        value={settings.language ?? ""}
        onchange={({ currentTarget }) => attempt(() => change({ language: (currentTarget.value as Language) || null }))}
      >
        <option value="">{t("window-language.system")}</option>
        {#each Object.entries(LANGUAGES) as [code, name] (code)}<option value={code} lang={code}>{name}</option>{/each}
      </select>
    </label>
    {#if !overview.demo}
      <Toggle checked={page.value?.starts_at_login ?? false} save={engine.startAtLogin}>{t("window-at-login")}</Toggle>
    {/if}
    <div class="row">
      <div class="grow">
        <Toggle checked={settings.notifications} save={(notifications) => change({ notifications })}>
          {t("window-notifications")}
        </Toggle>
      </div>
      {#if settings.notifications}
        <Action run={() => change({ snoozed: !until })}>{t(until ? "window-unsnooze" : "window-snooze")}</Action>
      {/if}
    </div>
    {#if settings.notifications && until}<p class="small">{t("window-snoozed", { until: dateTime(until) })}</p>{/if}
    {#if page.value}<p class="muted small">
        {t(page.value.has_tray ? "window-closing.tray" : "window-closing.no-tray")}
      </p>{/if}
  </section>

  <section class="stack">
    <h3>{t("window-section.schedule")}</h3>
    <Toggle checked={!settings.paused} save={(on) => change({ paused: !on })}>{t("window-on-schedule")}</Toggle>
    <IntervalField
      label={t("window-probe-interval")}
      seconds={settings.probe_interval_s}
      save={(seconds) => change({ "probe-seconds": seconds })}
    />
    <Toggle
      checked={page.value?.has_fixed_interval === false}
      save={(automatic) => change({ "probe-seconds": automatic ? null : settings.probe_interval_s })}
    >
      {t("window-probe-less")}
    </Toggle>
    <IntervalField
      label={t("window-call-interval")}
      seconds={settings.call_interval_s}
      save={(seconds) => change({ "call-seconds": seconds })}
    />
    <NumberField
      label={t("window-call-cap")}
      value={settings.daily_call_cap}
      min={0}
      max={10000}
      unit={t("window-unit.per-server")}
      save={(cap) => change({ "daily-call-cap": cap ?? 0 })}
    />
    <Toggle checked={settings.observer} save={(observer) => change({ observer })}>{t("window-observer")}</Toggle>
    <p class="muted small">{t("window-observer.advice")}</p>
    <Toggle checked={settings.allowed.includes("remote")} save={(on) => change({ "allow-remote": on })}>
      {t("window-allow-remote")}
    </Toggle>
    <Toggle checked={settings.allowed.includes("browser")} save={(on) => change({ "allow-browser": on })}>
      {t("window-allow-browser")}
    </Toggle>
  </section>

  {#if page.value?.assumed_limits.length}
    <section class="stack">
      <h3>{t("window-section.limits")}</h3>
      <p class="muted small">{t("window-limits-advice")}</p>
      {#each page.value.assumed_limits as { client, ms } (client.id)}
        <NumberField
          label={client.title}
          value={seconds(settings.limits_ms[client.id])}
          min={1}
          max={3600}
          fallback={seconds(ms)?.toString() ?? ""}
          unit={t("window-unit.seconds", { n: seconds(settings.limits_ms[client.id] ?? ms) ?? 0 })}
          save={(limit) => change({ "limit-seconds": [client.id, limit] })}
        />
      {/each}
    </section>
  {/if}

  <section class="stack">
    <h3>{t("window-section.sources")}</h3>
    <Sources {overview} />
    <Transcripts allowed={settings.transcripts} />
  </section>
</Dialog>

<style>
  section {
    gap: 7px;
  }

  section + section {
    padding-top: 12px;
    border-top: 1px solid var(--line);
  }
</style>
