// A config file is empty for a moment while it is saved. The list must not lose its filter and focus to that.

const LINGERS_MS = 2000;

/** The items, or for a short while after they have all gone, the last that there were. */
export function lingering<Item>(present: () => Item[]): { readonly items: Item[] } {
  let last: Item[] = $state.raw([]);
  const isEmpty = $derived(present().length === 0);
  $effect(() => {
    if (!isEmpty) last = present();
  });
  $effect(() => {
    if (!isEmpty) return;
    const timer = setTimeout(() => (last = []), LINGERS_MS);
    return () => clearTimeout(timer);
  });
  return {
    get items() {
      return isEmpty ? last : present();
    },
  };
}
