<!-- The button that signs Trilight in, and the wait for the browser. -->
<script lang="ts" module>
  /** Kept here, so that the wait is still shown after a look at another server. */
  let waitingFor: string | null = $state(null);
</script>

<script lang="ts">
  import * as engine from "../engine/commands";
  import { attempt, tell } from "../kit/toast.svelte";
  import { t } from "../words.svelte";

  let { id }: { id: string } = $props();

  async function signIn(server: string): Promise<void> {
    waitingFor = server;
    await attempt(async () => {
      const storage = await engine.signIn(server);
      if (storage) tell(t(`window-signed-in.${storage}`));
    });
    if (waitingFor === server) waitingFor = null;
  }

  const waiting = $derived(waitingFor === id);
</script>

<!-- One button for both, which keeps the keyboard's place. -->
<button class={{ primary: !waiting }} onclick={() => (waiting ? attempt(engine.cancelSignIn) : signIn(id))}>
  {t(waiting ? "window-sign-in.cancel" : "window-sign-in")}
</button>
{#if waiting}<span role="status">{t("window-sign-in.waiting")}</span>{/if}
