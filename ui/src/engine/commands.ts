// Everything that the window can ask of the program. It names servers by id, and never a path or a command.
import { invoke as send, type InvokeArgs } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import { t } from "../words.svelte";
import type {
  Applied,
  CallStep,
  Chart,
  ClientId,
  DeepCheck,
  Member,
  Offer,
  Overview,
  ProbeKind,
  Proposal,
  Revocation,
  Subject,
  ServerChange,
  ServerPage,
  ServerUsage,
  SettingsChange,
  SettingsPage,
  Span,
  TokenStorage,
  Trial,
  Unworded,
  WordedFinding,
  Words,
} from "./types";

/** Fails with a sentence for the user. */
function invoke<Answer>(command: string, args?: InvokeArgs): Promise<Answer> {
  return send<Answer>(command, args).catch((failure: Unworded | string) => {
    throw typeof failure === "string" ? failure : t(failure.id, failure);
  });
}

export const onChange = (handler: () => void): Promise<unknown> => listen("changed", handler);

export const words = (): Promise<Words> => invoke("words");
export const overview = (): Promise<Overview> => invoke("overview");
export const serverPage = (id: string): Promise<ServerPage | null> => invoke("server_page", { id });
export const chart = (id: string, span: Span, width: number): Promise<Chart> => invoke("chart", { id, span, width });
/** SVG. */
export const callsChart = (id: string, span: Span, width: number): Promise<string> =>
  invoke("calls_chart", { id, span, width });
export const usage = (): Promise<ServerUsage[]> => invoke("usage");

/** Ends when the probe does. It fails if the probe was passed over, since no light would show that. */
export async function probe(id: string, kind: ProbeKind): Promise<void> {
  const reason = await invoke<WordedFinding | null>("probe", { id, kind });
  if (reason) throw reason.message;
}
export const probeAll = (): Promise<void> => invoke("probe_all");
export const approve = (id: string, fingerprint: string): Promise<void> => invoke("approve", { id, fingerprint });
export const changeServer = (id: string, change: ServerChange): Promise<void> =>
  invoke("change_server", { id, change });

/** `null` if the user declined the native confirmation. */
export const tryCheck = (id: string, steps: CallStep[]): Promise<Trial | null> => invoke("try_check", { id, steps });
export const saveCheck = (id: string, steps: CallStep[]): Promise<boolean> => invoke("save_check", { id, steps });
export const offers = (): Promise<Offer[]> => invoke("offers");
/** Makes and saves the suggestions with these ids. Gives what they showed, in words. */
export const prove = (suggestions: string[]): Promise<string> => invoke("prove", { suggestions });
export const deepCheck = (id: string): Promise<DeepCheck> => invoke("deep_check", { id });

/** Ends when the user has signed in and the server has been probed. `null` if the sign-in was given up. */
export const signIn = (id: string): Promise<TokenStorage | null> => invoke("sign_in", { id });
export const cancelSignIn = (): Promise<void> => invoke("cancel_sign_in");
export const signOut = (id: string): Promise<Revocation[]> => invoke("sign_out", { id });

export const settingsPage = (): Promise<SettingsPage> => invoke("settings_page");
export const changeSettings = (change: SettingsChange): Promise<void> => invoke("change_settings", { change });
export const startAtLogin = (wanted: boolean): Promise<void> => invoke("start_at_login", { wanted });
export const addFile = (client: ClientId): Promise<void> => invoke("add_file", { client });
export const addProject = (): Promise<void> => invoke("add_project");
export const openConfig = (id: string): Promise<void> => invoke("open_config", { id });
/** The file at this place in the dashboard's `faulty_files`. */
export const openFaultyFile = (place: number): Promise<void> => invoke("open_faulty_file", { place });

export const proposeRepairs = (subject: Subject): Promise<Proposal[]> => invoke("propose_repairs", { subject });
export const applyRepair = (proposal: Proposal["id"]): Promise<Applied> => invoke("apply_repair", { proposal });
export const undoRepair = (id: string | null, proposal: Proposal["id"]): Promise<Applied> =>
  invoke("undo_repair", { id, proposal });

export const diagnosis = (id: string): Promise<string> => invoke("diagnosis", { id });
export const previewBundle = (id: string | null): Promise<Member[]> => invoke("preview_bundle", { id });
/** Saves what was last previewed. Gives the path that the user chose, if any. */
export const saveBundle = (): Promise<string | null> => invoke("save_bundle");
