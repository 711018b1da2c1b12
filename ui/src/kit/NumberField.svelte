<!-- A whole number that is saved when the user leaves the field. What is out of range is pointed out, not saved. -->
<script lang="ts">
  import { t } from "../words.svelte";
  import { attempt } from "./toast.svelte";

  interface Props {
    label: string;
    value: number | null;
    min: number;
    max: number;
    unit: string;
    /** What holds while the field is empty. Without it, a number is required. */
    fallback?: string;
    save: (value: number | null) => Promise<void>;
  }
  let { label, value, min, max, unit, fallback, save }: Props = $props();
  const id = $props.id();
  let refused = $state(false);

  function onchange({ currentTarget: input }: { currentTarget: HTMLInputElement }): void {
    refused = !input.validity.valid;
    if (!refused) void attempt(() => save(input.value === "" ? null : input.valueAsNumber));
  }
</script>

<div class="setting">
  <label for={id}>{label}</label>
  <span class="row">
    <input
      {id}
      type="number"
      {value}
      {min}
      {max}
      required={fallback === undefined}
      placeholder={fallback}
      aria-describedby="{id}-unit"
      aria-invalid={refused}
      {onchange}
    />
    <span id="{id}-unit" class="muted">{unit}</span>
  </span>
</div>
{#if refused}<p class="fault small" role="alert">{t("window-out-of-range", { min, max })}</p>{/if}

<style>
  input {
    width: 88px;
  }
</style>
