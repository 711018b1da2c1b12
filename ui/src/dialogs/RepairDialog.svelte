<!-- The diff first; then, on a yes, what was tried, written and read back. -->
<script lang="ts">
  import { onDestroy } from "svelte";
  import * as engine from "../engine/commands";
  import type { Applied, Proposal, Subject } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import { copy } from "../kit/clipboard";
  import Dialog from "../kit/Dialog.svelte";
  import Finding from "../kit/Finding.svelte";
  import Marked from "../kit/Marked.svelte";
  import Pending from "../kit/Pending.svelte";
  import Prose from "../kit/Prose.svelte";
  import { tell } from "../kit/toast.svelte";
  import { t } from "../words.svelte";
  import Diff from "./Diff.svelte";
  import { close, open } from "./open.svelte";

  let { subject }: { subject: Subject } = $props();

  const task = $derived(subject.kind === "update" || subject.kind === "undo" ? subject.kind : "fix");
  let proposals = $derived(engine.proposeRepairs(subject));
  let outcome: Applied | undefined = $state.raw();
  let applying = $state(false);
  let undoable: Proposal | undefined = $state.raw();
  let closed = false;
  onDestroy(() => (closed = true));

  async function apply(proposal: Proposal): Promise<void> {
    applying = true;
    outcome = await engine.applyRepair(proposal.id).finally(() => (applying = false));
    // The user may have closed the dialog rather than wait.
    if (closed) return tellOutcome(outcome);
    undoable = outcome.done ? proposal : undefined;
    proposals = engine.proposeRepairs(subject);
  }

  async function undo(server: string | null, proposal: Proposal): Promise<void> {
    outcome = await engine.undoRepair(server, proposal.id);
    proposals = outcome.stale ? engine.proposeRepairs(subject) : Promise.resolve([]);
  }

  const reviewUndo = (): void => open({ kind: "repair", subject: { kind: "undo", id: undoable?.server ?? null } });

  /** A refusal is thrown, as any action's failure is. */
  function tellOutcome({ done, message, restart }: Applied): void {
    if (!done) throw message;
    tell([message, restart].filter(Boolean).join(" "));
  }
</script>

<Dialog title={t(`window-repair-title.${task}`)} onclose={close} wide>
  {#if applying}
    <Pending text={t("window-applying")} />
  {:else}
    {#if outcome}
      <div class="stack" role="status">
        <ul><Marked state={outcome.done ? "pass" : "warn"} title={outcome.message} detail={outcome.timing} /></ul>
        {#each outcome.findings as finding, index (index)}<Finding {finding} />{/each}
        {#if outcome.read_back.length > 0}
          <h3>{t("window-read-back")}</h3>
          <dl class="facts">
            {#each outcome.read_back as { label, value }, index (index)}
              <dt>{label}</dt>
              <dd><code>{value}</code></dd>
            {/each}
          </dl>
        {/if}
        <div class="row">
          <p class="grow"><strong><Prose text={outcome.restart ?? ""} /></strong></p>
          {#if undoable}<button onclick={reviewUndo}>{t("window-review-undo")}</button>{/if}
        </div>
      </div>
    {/if}
    {#await proposals}
      {#if !outcome}<Pending text={t(`window-proposing.${task}`)} />{/if}
    {:then proposals}
      {#each proposals as proposal (proposal.id)}
        <section class="card stack">
          <h3><Prose text={proposal.title} /></h3>
          {#if proposal.reason}<p><Prose text={proposal.reason} /></p>{/if}
          <p class="small"><code>{proposal.file}</code></p>
          {#if proposal.diff.length > 0}<Diff lines={proposal.diff} />{/if}
          {#if proposal.cautions.length > 0}
            <ul class="stack">
              {#each proposal.cautions as title, index (index)}<Marked state="warn" {title} />{/each}
            </ul>
          {/if}
          {#if proposal.snippet}<pre>{proposal.snippet}</pre>{/if}
          <div class="row">
            <p class="grow muted small">
              <Prose text={proposal.obstacle ?? t(task === "undo" ? "window-undo-promise" : "window-repair-promise")} />
            </p>
            {#if proposal.snippet}<Action run={() => copy(proposal.snippet ?? "")}>{t("window-copy")}</Action>{/if}
            {#if proposal.obstacle}
              <!-- There is nothing to agree to. -->
            {:else if subject.kind === "undo"}
              <Action class="primary" run={() => undo(subject.id, proposal)}>{t("window-undo")}</Action>
            {:else}
              <Action class="primary" run={() => apply(proposal)}>{t("window-apply")}</Action>
            {/if}
          </div>
        </section>
      {:else}
        {#if !outcome}<p>{t(`window-no-repair.${task}`)}</p>{/if}
      {/each}
    {:catch error}
      <Pending {error} />
    {/await}
  {/if}
</Dialog>

<style>
  h3 {
    white-space: pre-line;
  }

  dl {
    grid-template-columns: fit-content(35%) minmax(0, 1fr);
  }
</style>
