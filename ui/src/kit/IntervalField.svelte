<!-- A length of time in minutes, or in seconds where it was set to no whole number of minutes. -->
<script lang="ts">
  import { t } from "../words.svelte";
  import NumberField from "./NumberField.svelte";

  const WEEK_IN_SECONDS = 7 * 24 * 60 * 60;

  let { label, seconds, save }: { label: string; seconds: number; save: (seconds: number) => Promise<void> } = $props();
  const unit = $derived(seconds % 60 === 0 ? 60 : 1);
  const value = $derived(seconds / unit);
</script>

<NumberField
  {label}
  {value}
  min={1}
  max={WEEK_IN_SECONDS / unit}
  unit={t(unit === 60 ? "window-unit.minutes" : "window-unit.seconds", { n: value })}
  save={(count) => save((count ?? value) * unit)}
/>
