<!-- Choosing the third light's call: pick, try, save. -->
<script lang="ts">
  import { untrack } from "svelte";
  import { close } from "../dialogs/open.svelte";
  import * as engine from "../engine/commands";
  import type { ServerDetail, Trial } from "../engine/types";
  import Action from "../kit/Action.svelte";
  import Dialog from "../kit/Dialog.svelte";
  import Finding from "../kit/Finding.svelte";
  import Marked from "../kit/Marked.svelte";
  import Pending from "../kit/Pending.svelte";
  import { tell } from "../kit/toast.svelte";
  import { t } from "../words.svelte";
  import { draftOf, stepOf, type Draft } from "./draft";
  import StepForm from "./StepForm.svelte";

  const MOST_STEPS = 5;

  let { detail, name, tool }: { detail: ServerDetail; name: string; tool?: string } = $props();
  const tools = $derived(detail.details.tools);

  let drafts: Draft[] = $state(
    untrack(() =>
      detail.saved_steps.some((step) => tool === undefined || step.tool === tool)
        ? detail.saved_steps.map((step) => draftOf(tools, step.tool, step))
        : [draftOf(tools, tool ?? "")],
    ),
  );
  let form: HTMLFormElement | undefined = $state();
  let tried: { steps: string; trial: Trial | "running" | null } | undefined = $state.raw();
  const steps = $derived(drafts.map(stepOf));
  // A result is of the steps that were tried, and of no others.
  const trial = $derived(tried?.steps === JSON.stringify(steps) ? tried.trial : null);

  /** A short error is already quoted in full by its finding. */
  const unquoted = ({ answers, findings }: Trial): string[] =>
    answers.filter((answer) => findings.every(({ evidence }) => evidence !== answer.trim()));

  const reveal = (part: HTMLElement): void => part.scrollIntoView({ block: "nearest" });

  /** WebKitGTK shows nothing of its own for a field that is wrong. */
  function requireValid(): void {
    if (!form?.reportValidity()) throw t("window-form-incomplete");
  }

  async function run(): Promise<void> {
    requireValid();
    const asked = JSON.stringify(steps);
    tried = { steps: asked, trial: "running" };
    try {
      tried = { steps: asked, trial: await engine.tryCheck(detail.id, steps) };
    } catch (error) {
      tried = undefined;
      throw error;
    }
  }

  async function save(): Promise<void> {
    requireValid();
    if (!(await engine.saveCheck(detail.id, steps))) return;
    close();
    tell(t("window-check-saved"));
  }
</script>

<Dialog title={t("window-call-title", { name })} onclose={close}>
  <p class="muted">{t("window-call-advice")}</p>
  <form class="stack" bind:this={form} onsubmit={(event) => event.preventDefault()}>
    {#each drafts as draft, index (draft)}
      <div class={["stack", { card: drafts.length > 1 }]}>
        {#if drafts.length > 1}
          <div class="row">
            <h3 class="grow">
              {t(index === drafts.length - 1 ? "window-step.last" : "window-step", { n: index + 1 })}
            </h3>
            <button type="button" class="quiet" onclick={() => drafts.splice(index, 1)}>{t("window-remove")}</button>
          </div>
        {/if}
        <StepForm {tools} bind:draft={() => draft, (next) => Object.assign(draft, next)} />
      </div>
    {/each}
  </form>
  {#if drafts.length < MOST_STEPS && drafts.at(-1)?.tool}
    <p><button onclick={() => drafts.push(draftOf(tools, ""))}>{t("window-add-step")}</button></p>
  {/if}
  {#if trial === "running"}
    <div {@attach reveal}><Pending text={t("window-probing")} /></div>
  {:else if trial}
    <div class="card stack" role="status" {@attach reveal}>
      <ul><Marked state={trial.state} title={trial.caption} /></ul>
      {#each trial.findings as finding, index (index)}<Finding {finding} />{/each}
      {#each unquoted(trial) as answer, index (index)}<pre>{answer}</pre>{/each}
    </div>
  {/if}

  {#snippet actions()}
    <Action {run}>{t("window-try")}</Action>
    <Action class="primary" run={save}>{t("window-save-check")}</Action>
  {/snippet}
</Dialog>
