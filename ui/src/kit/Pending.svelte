<!-- Stands in for an answer that has not come yet, or that failed. -->
<script lang="ts">
  import { t } from "../words.svelte";
  import Light from "./Light.svelte";

  let { error, text }: { error?: unknown; text?: string } = $props();
</script>

<p class={["pending", { waiting: error === undefined }]} role={error === undefined ? "status" : "alert"}>
  <Light state={error === undefined ? "running" : "fail"} />
  <span>{error ?? text ?? t("window-loading")}</span>
</p>

<style>
  .pending {
    display: flex;
    justify-content: center;
    gap: 10px;
    padding: 32px 16px;
  }

  /* A quick answer shows no flash of this. */
  .waiting {
    color: var(--muted);
    animation: appear 0.3s step-end;
  }

  @keyframes appear {
    from {
      visibility: hidden;
    }
  }
</style>
