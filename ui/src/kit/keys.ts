/** The item that an arrow, Home or End key moves to. Any other key gives `undefined` and is left alone. */
export function stepped<Item>(
  event: KeyboardEvent,
  items: readonly Item[],
  current: Item | undefined,
  back: string,
  forward: string,
): Item | undefined {
  const at = current === undefined ? -1 : items.indexOf(current);
  const to = { [back]: at - 1, [forward]: at + 1, Home: 0, End: items.length - 1 }[event.key];
  if (to === undefined) return undefined;
  event.preventDefault();
  return items[Math.max(0, Math.min(to, items.length - 1))];
}
