/**
 * In a remote window (WSL, SSH, a browser) extensions outlive a lost window by hours. The bridge
 * would go on answering with no debugger behind it, and keep the port from the next window.
 */

const BEAT_MS = 5000;
const SILENCE_MS = 20_000;

/** Reports each time the window falls silent or answers again, until the result is called. */
export function watchHeartbeat(
  ping: () => PromiseLike<unknown>,
  onChange: (answering: boolean) => void,
): () => void {
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;

  const beat = (): void => {
    let silent = false;
    timer = setTimeout(() => {
      silent = true;
      onChange(false);
    }, SILENCE_MS);
    const answered = (): void => {
      if (stopped) return;
      clearTimeout(timer);
      if (silent) onChange(true);
      timer = setTimeout(beat, BEAT_MS);
    };
    // An error is an answer too.
    ping().then(answered, answered);
  };

  beat();
  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}
