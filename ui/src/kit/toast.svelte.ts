// The one line that says how the user's last action went.

const SHOWN_MS = 6000;
const FAILURE_SHOWN_MS = 20_000;

export const toast: { now: { text: string; failed: boolean } | null } = $state({ now: null });
let timer: number | undefined;

export function tell(text: string, failed = false): void {
  toast.now = { text, failed };
  clearTimeout(timer);
  timer = setTimeout(() => (toast.now = null), failed ? FAILURE_SHOWN_MS : SHOWN_MS);
}

/** Runs an action, and says whether it worked. Its failure is shown, in place of an earlier one. */
export async function attempt(action: () => unknown): Promise<boolean> {
  if (toast.now?.failed) toast.now = null;
  try {
    await action();
    return true;
  } catch (error) {
    tell(String(error), true);
    return false;
  }
}
