// The one line that says how the user's last action went.

const SHOWN_MS = 6000;

export const toast: { now: { text: string; failed: boolean } | null } = $state({ now: null });
let timer: number | undefined;

export function tell(text: string): void {
  toast.now = { text, failed: false };
  clearTimeout(timer);
  timer = setTimeout(() => (toast.now = null), SHOWN_MS);
}

/** Runs an action, and says whether it worked. Its failure is shown until the user dismisses it. */
export async function attempt(action: () => unknown): Promise<boolean> {
  try {
    await action();
    return true;
  } catch (error) {
    clearTimeout(timer);
    toast.now = { text: String(error), failed: true };
    return false;
  }
}
