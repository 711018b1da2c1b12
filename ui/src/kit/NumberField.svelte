<!-- A whole number that is saved when the user leaves the field. Anything else is pointed out, not saved. -->
<script lang="ts">
  import { onDestroy } from "svelte";
  import { t } from "../words.svelte";
  import { attempt, tell } from "./toast.svelte";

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

  /** What has been typed and not yet saved. */
  let typed: string | undefined;

  function commit(): void {
    if (typed === undefined) return;
    // A Japanese keyboard gives full-width digits.
    const text = typed.normalize("NFKC").trim();
    const number = Number(text);
    refused = text === "" ? fallback === undefined : !/^\d+$/.test(text) || number < min || number > max;
    if (refused) return;
    typed = undefined;
    void attempt(() => save(text === "" ? null : number));
  }

  // A dialog that closes takes the refusal under the field with it.
  onDestroy(() => {
    commit();
    if (typed !== undefined) tell(t("window-out-of-range.closed", { label, min, max }), true);
  });
</script>

<div class="setting">
  <label for={id}>{label}</label>
  <span class="row">
    <input
      {id}
      inputmode="numeric"
      {value}
      placeholder={fallback}
      aria-describedby="{id}-unit"
      aria-invalid={refused}
      oninput={({ currentTarget }) => (typed = currentTarget.value)}
      onchange={commit}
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
