<script lang="ts">
  import { t } from "../words.svelte";
  import { isTooLarge, shown, valueOf, type Field } from "./fields";

  let { field, text = $bindable("") }: { field: Field; text?: string } = $props();
  const id = $props.id();

  /** The user has tried to send the form with this field in it wrong. */
  let wasRefused = $state(false);

  const fault = $derived.by(() => {
    if (wasRefused && field.required && text === "") return t("window-field-missing");
    const value = valueOf(field, text);
    if (text !== "" && value === undefined) return t(`window-field-needs.${field.kind}`);
    return isTooLarge(value) ? t("window-field-too-large") : "";
  });
  const common = $derived({
    id,
    required: field.required,
    oninvalid: () => (wasRefused = true),
    "aria-describedby": `${id}-help`,
    "aria-invalid": fault !== "",
  });

  function validity(input: HTMLInputElement | HTMLTextAreaElement): void {
    input.setCustomValidity(fault);
  }
</script>

<div class="field">
  <label for={id}>
    <code>{field.name}</code>
    {#if field.required}<span class="muted small">{t("window-field-required")}</span>{/if}
  </label>
  {#if field.kind === "choice"}
    <select {...common} bind:value={text}>
      <option value="">{field.example}</option>
      {#each field.choices as choice, index (index)}
        <option value={JSON.stringify(choice)}>{shown(choice)}</option>
      {/each}
    </select>
  {:else if field.kind === "json"}
    <textarea {...common} {@attach validity} bind:value={text} placeholder={field.example || "JSON"} spellcheck="false"
    ></textarea>
  {:else}
    <input {...common} {@attach validity} bind:value={text} placeholder={field.example} spellcheck="false" />
  {/if}
  <p id="{id}-help" class={["small", { muted: !fault, fault }]}>{fault || field.description}</p>
</div>

<style>
  .field {
    display: grid;
    gap: 3px;
  }

  textarea {
    font-family: var(--mono);
    resize: vertical;
  }
</style>
