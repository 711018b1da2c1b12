const ITEMS_A_PAGE = 8;

/** WebKit ends a composition before it sends the Enter that confirmed it, which then has this key code. */
const COMPOSING = 229;

export const isComposing = (event: KeyboardEvent): boolean => event.isComposing || event.keyCode === COMPOSING;

/** The item that an arrow, Page, Home or End key moves to. Any other key gives `undefined` and is left alone. */
export function stepped<Item>(
  event: KeyboardEvent,
  items: readonly Item[],
  current: Item | undefined,
  back: string,
  forward: string,
): Item | undefined {
  const at = current === undefined ? -1 : items.indexOf(current);
  const to = {
    [back]: at - 1,
    [forward]: at + 1,
    PageUp: at - ITEMS_A_PAGE,
    PageDown: at + ITEMS_A_PAGE,
    Home: 0,
    End: items.length - 1,
  }[event.key];
  if (to === undefined) return undefined;
  event.preventDefault();
  return items[Math.max(0, Math.min(to, items.length - 1))];
}
