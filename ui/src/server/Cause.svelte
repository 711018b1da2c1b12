<!-- Why the server stands where it does, and the buttons for the next step. -->
<script lang="ts">
  import { open } from "../dialogs/open.svelte";
  import * as engine from "../engine/commands";
  import type { ServerPage, ServerRow } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import { copy } from "../kit/clipboard";
  import Finding from "../kit/Finding.svelte";
  import Prose from "../kit/Prose.svelte";
  import Suggestions from "../prove/Suggestions.svelte";
  import { t } from "../words.svelte";
  import Differences from "./Differences.svelte";
  import Launch from "./Launch.svelte";
  import SignedIn from "./SignedIn.svelte";
  import SignIn from "./SignIn.svelte";
  import WhenProbed from "./WhenProbed.svelte";

  let { row, page }: { row: ServerRow; page: ServerPage } = $props();

  const { id, remarks, details, fingerprint, source } = $derived(page.detail);
  // What the lights do not prove is shown beside them, and not among the other findings.
  const ownSignIn = $derived(page.detail.findings.find(({ code }) => code === "own-sign-in"));
  const unlaunched = $derived(page.detail.findings.find(({ code }) => code === "proxy-not-launched"));
  const findings = $derived(page.detail.findings.filter((finding) => finding !== ownSignIn && finding !== unlaunched));
  const lead = $derived(row.attention === "proven" ? undefined : findings[0]);
  const rest = $derived(findings.slice(lead ? 1 : 0));
  const cost = $derived(page.permissible);
  // The cost and its buttons stand in for the remedy.
  const oneClickAway = $derived(lead?.code === "no-safe-call" && cost !== null);
  const needsCall = $derived(row.layers.call.state === "unproven" && details.tools.length > 0 && !page.wants_sign_in);

  const review = (): void => open({ kind: "repair", subject: { kind: "server", id } });
</script>

{#if lead}
  <section class="card stack" aria-label={t("window-cause")}>
    <Finding finding={oneClickAway ? { ...lead, remedy: null } : lead} lead />
    {#if remarks.length > 0}<p class="muted small"><Prose text={remarks.join(" ")} /></p>{/if}
    {#if page.approval}
      <Launch detail={page.detail} client={row.client_title} brief />
      <h3>{t(page.approval.since_approval ? "approval-changes" : "approval-values")}</h3>
      <Differences differences={page.approval.differences} />
    {/if}
    {#if cost}<p>{t(`window-cost.${cost}`)}</p>{/if}
    {#if page.suggestions.length > 0}<Suggestions suggestions={page.suggestions} />{/if}
    <div class="row">
      {#if row.needs_approval}
        <Action class="primary" run={() => engine.approve(id, fingerprint)}>{t("window-approve")}</Action>
      {/if}
      {#if page.wants_sign_in}<SignIn {id} />{/if}
      {#if page.repairable}
        <button class="primary" onclick={review}>
          {t("window-review-fix")}
        </button>
      {/if}
      {#if cost}
        <Action class="primary" run={() => engine.probe(id, "allow-once")}>{t("window-allow-once")}</Action>
        <Action run={() => engine.changeServer(id, { allowed: true })}>
          {t("window-allow-always")}
        </Action>
      {/if}
      {#if needsCall}
        <button class={{ primary: !cost }} onclick={() => open({ kind: "call", page, name: row.name })}>
          {t("window-choose-call")}
        </button>
      {/if}
      <Action run={() => copy(engine.diagnosis(id))}>{t("window-copy-diagnosis")}</Action>
      {#if source}<Action run={() => engine.openConfig(id)}>{t("window-open-config")}</Action>{/if}
    </div>
  </section>
{:else if row.launchable && !row.scheduled && !row.probed_at && !row.activity}
  <p class="card"><strong>{row.summary}</strong> <WhenProbed {row} detail={page.detail} /></p>
{/if}

{#if unlaunched}<div class="card slim"><Finding finding={unlaunched} /></div>{/if}

{#if page.signed_in}<SignedIn {id} name={row.name} note={ownSignIn} />{/if}

{#if page.undoable}
  <p class="card row slim">
    <span class="grow"><Prose text={t("window-repaired", { title: page.undoable })} /></span>
    <button onclick={() => open({ kind: "repair", subject: { kind: "undo", id } })}>{t("window-review-undo")}</button>
  </p>
{/if}

{#if details.recipe === "debug-bridge"}
  <p class="card row slim">
    <span class="grow">{t("window-deep-check")}</span>
    <button onclick={() => open({ kind: "deep-check", id })}>{t("deep-title")}</button>
  </p>
{/if}

{#if rest.length > 0}
  <details class="card slim" open={rest.some(({ severity }) => severity === "error")}>
    <summary>{t(lead ? "window-more-findings" : "window-notes", { count: rest.length })}</summary>
    <ul>
      {#each rest as finding, index (index)}<li><Finding {finding} /></li>{/each}
    </ul>
    {#if page.repairable && !lead}
      <button onclick={review}>
        {t("window-review-fix")}
      </button>
    {/if}
  </details>
{/if}

<style>
  .slim {
    padding-block: 8px;
  }

  li {
    margin: 8px 0;
    padding-top: 10px;
    border-top: 1px solid var(--line);
  }
</style>
