// The window's text, from the same Fluent files as the engine's.
import { FluentBundle, FluentResource, type FluentVariable } from "@fluent/bundle";
import type { Language, Words } from "./engine/types";

let bundle = $state.raw(new FluentBundle("en"));
let now = $state(Date.now());
setInterval(() => (now = Date.now()), 5000);

export function speak({ language, sources }: Words): void {
  const next = new FluentBundle(language, { useIsolating: false });
  for (const source of sources) next.addResource(new FluentResource(source));
  bundle = next;
  document.documentElement.lang = language;
}

export const language = (): Language => bundle.locales[0] as Language;

/** The message `id`, or `id.attribute`. */
export function t(id: string, args?: Record<string, FluentVariable>): string {
  const [name = id, attribute] = id.split(".");
  const message = bundle.getMessage(name);
  const pattern = attribute ? message?.attributes[attribute] : message?.value;
  return pattern ? bundle.formatPattern(pattern, args, []) : id;
}

/** How long ago a moment was. It keeps itself current. */
export function ago(moment: string): string {
  const minutes = Math.floor((now - Date.parse(moment)) / 60_000);
  if (minutes < 1) return t("window-ago.now");
  if (minutes < 60) return t("window-ago.minutes", { n: minutes });
  if (minutes < 48 * 60) return t("window-ago.hours", { n: Math.floor(minutes / 60) });
  return t("window-ago.days", { n: Math.floor(minutes / 1440) });
}

export function dateTime(moment: string): string {
  const format = new Intl.DateTimeFormat(language(), { dateStyle: "medium", timeStyle: "medium", hourCycle: "h23" });
  return format.format(Date.parse(moment));
}

/** Rounded as the engine rounds, since the two stand side by side. */
export function duration(ms: number): string {
  if (ms < 1000) return t("duration-ms", { n: ms });
  return t("duration-s", { n: (ms / 1000).toFixed(ms < 10_000 && ms % 1000 !== 0 ? 1 : 0) });
}
