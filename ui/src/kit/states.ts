import type { Attention, Layer, ServerRow, Severity, State } from "../engine/types";

export const LAYERS: readonly Layer[] = ["launch", "tools", "call"];

export const ATTENTION_LIGHT: Record<Attention, State> = {
  broken: "fail",
  "at-risk": "warn",
  unproven: "unproven",
  proven: "pass",
  off: "skipped",
};

export const SEVERITY_LIGHT: Record<Severity, State | undefined> = { error: "fail", warning: "warn", note: undefined };

/** During a probe, the layers before the one being tried have answered, and those after it keep their last result. */
export function lightOf({ activity, layers }: ServerRow, layer: Layer): State | "running" | "answered" {
  const ahead = LAYERS.findIndex((each) => each === activity) - LAYERS.indexOf(layer);
  return ahead === 0 ? "running" : ahead > 0 ? "answered" : layers[layer].state;
}
