import { t } from "../words.svelte";
import { tell } from "./toast.svelte";

/** Takes a promise, because WebKit lets a page begin to copy only during the click. */
export async function copy(text: Promise<string> | string): Promise<void> {
  const blob = Promise.resolve(text).then((text) => new Blob([text], { type: "text/plain" }));
  await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
  tell(t("window-copied"));
}
