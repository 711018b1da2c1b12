<!-- Exactly what is started, and in what environment. The brief form heads an approval. -->
<script lang="ts">
  import type { ServerDetail, ValueDetails } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import { copy } from "../kit/clipboard";
  import Prose from "../kit/Prose.svelte";
  import { t } from "../words.svelte";

  let { detail, client, brief = false }: { detail: ServerDetail; client: string; brief?: boolean } = $props();

  const launch = $derived(detail.launch);
  const listed = (value: string | null): string[] => (value === null ? [] : [value]);
  const facts = $derived(
    Object.entries({
      command: listed(launch.command),
      program: launch.program === launch.command ? [] : listed(launch.program),
      arguments: launch.args,
      folder: listed(launch.folder),
      url: listed(launch.url),
      "header-helper": listed(detail.header_helper),
      unknowns: launch.unknowns,
    }).filter(([, values]) => values.length > 0),
  );
  const inherited = $derived(launch.variables.filter(({ origin }) => origin === "inherited"));
  const added = $derived(launch.variables.filter(({ origin }) => origin !== "inherited"));
</script>

{#snippet table(heading: string, values: ValueDetails[])}
  {#if values.length > 0}
    <table class="small">
      <thead>
        <tr>
          <th>{t(`window-launch.${heading}`)}</th><th>{t("window-launch.value")}</th><th>
            {t("window-launch.origin")}
          </th>
        </tr>
      </thead>
      <tbody>
        {#each values as { name, length, is_placeholder, origin }, index (index)}
          <tr>
            <td><code>{name}</code></td><td class="length">
              {is_placeholder ? t("value-placeholder") : t("window-length", { length })}
            </td><td>
              {t(`origin-${origin}`)}
            </td>
          </tr>
        {/each}
      </tbody>
    </table>
  {/if}
{/snippet}

<dl class="facts">
  {#each facts as [name, values] (name)}
    <dt>{t(`window-launch.${name}`)}</dt>
    <dd class="row">
      {#each values as value, index (index)}<code>{value || '""'}</code>{/each}
    </dd>
  {/each}
  {#if !brief}
    <dt>{t("window-launch.basis")}</dt>
    <dd>{t(`basis-${launch.basis}`)}</dd>
    {#if launch.assumptions.length > 0}
      <dt>{t("window-launch.assumed")}</dt>
      <dd>
        {#each launch.assumptions as id, index (index)}<p><Prose text={t(id, { client })} /></p>{/each}
      </dd>
    {/if}
  {/if}
</dl>
{#if !brief}
  {@render table("header", launch.headers)}
  {@render table("variable", added)}
{/if}
{#if !brief && inherited.length > 0}
  <details>
    <summary>{t("window-inherited", { count: inherited.length })}</summary>
    {@render table("variable", inherited)}
  </details>
{/if}
{#if !brief && launch.paste}
  <div class="row">
    <h3 class="grow">{t("window-paste")}</h3>
    <Action run={() => copy(launch.paste ?? "")}>{t("window-copy")}</Action>
  </div>
  <pre>{launch.paste}</pre>
{/if}

<style>
  dd {
    gap: 4px;
  }

  .length {
    white-space: nowrap;
  }
</style>
