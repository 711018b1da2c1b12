// Generated from the Rust types by `npm run types`.

/**
 * What a running probe is doing.
 */
export type Activity = "waiting" | "launch" | "tools" | "call";

export type Applied = {
/**
 * The file was changed as proposed.
 */
done: boolean,
/**
 * The file is no longer what the diff was made from, so the repair must be proposed again.
 */
stale: boolean, message: string,
/**
 * What the probe of the repaired entry found wrong.
 */
findings: Array<WordedFinding>,
/**
 * The handshake before and after.
 */
timing: string | null, read_back: Array<Row>, restart: string | null, };

export type ApprovalRequest = {
/**
 * An earlier launch was approved, and `differences` are from that. Otherwise they are the whole launch.
 */
since_approval: boolean, differences: Array<Difference>, };

export type AssumedLimit = { client: Client,
/**
 * `None` where the user's own stands in its place.
 */
ms: number | null, };

/**
 * Ordered from the worst.
 */
export type Attention = "broken" | "at-risk" | "unproven" | "proven" | "off";

/**
 * Where the inherited part of an environment came from.
 */
export type Basis = "own" | "login-shell" | "desktop-session" | "registry";

/**
 * Calls that reached a server from its client.
 */
export type CallCount = { calls: number,
/**
 * Those that gave the user no result.
 */
failed: number, last_at: string, };

/**
 * Where the call behind the third light came from.
 */
export type CallSource = "saved" | "project" | "recipe" | "guess" | "request" | "client";

export type CallStep = { tool: string, arguments: JsonValue,
/**
 * Text that the answer must contain. It overrides the catalogue of errors.
 */
expect: string | null, };

export type Change = { at: string, summary: string, differences: Array<Difference>, };

export type ChangedTool = { name: Redacted,
/**
 * What became of it, in words.
 */
summary: string, harmful: boolean, lines: Array<DiffLine>, };

export type Channel = "sent" | "received" | "stdout" | "stderr" | "event";

export type Chart = {
/**
 * Holds no text from a server or a config.
 */
svg: string, width: number, height: number,
/**
 * What was drawn, from left to right. Where probes crowd, the worst of them stands for the rest.
 */
points: Array<ChartPoint>, };

export type ChartPoint = {
/**
 * In the SVG's own units.
 */
x: number, y: number, at: string, handshake_ms: number | null, cold_ms: number | null, failed_ms: number | null, limit_ms: number | null, states: Layers<State>, };

export type ChecklistItem = { mark: Mark, title: string, detail: string, };

export type Client = { id: ClientId, title: string, };

/**
 * The client's own last attempt to connect, from its log.
 */
export type ClientConnection = { at: string, connected: boolean, line: Redacted, };

export type ClientId = "claude-code" | "claude-desktop" | "codex" | "gemini" | "cursor" | "vscode" | "windsurf" | "cline" | "zed" | "opencode" | "copilot-cli" | "continue" | "goose" | "kiro" | "lm-studio" | "antigravity" | "visual-studio" | "junie" | "kilo" | "qwen" | "trae" | "roo" | "warp" | "amazon-q" | "amp" | "droid" | "crush";

/**
 *The kind of a finding. It keeps its meaning from release to release.
 */
export type Code = "config-syntax" | "config-bom" | "config-wrong-root-key" | "config-wrong-file" | "config-entry-invalid" | "stale-setting" | "command-line-in-command" | "unexpanded-path" | "mangled-path" | "unset-variable" | "empty-secret" | "shadowed" | "disabled" | "needs-approval" | "downloads-on-start" | "stale-package" | "reverted" | "secret-blanked" | "command-not-found" | "not-executable" | "windows-shim" | "exited" | "module-missing" | "runtime-too-old" | "package-not-found" | "env-missing" | "docker-unreachable" | "port-in-use" | "second-copy" | "tls-untrusted" | "connect-timeout" | "slow-handshake" | "cold-start-slow" | "connection-refused" | "sign-in-required" | "own-sign-in" | "proxy-not-launched" | "credential-rejected" | "http-error" | "wrong-transport" | "not-mcp" | "protocol-mismatch" | "leaves-processes" | "asleep" | "failed-in-client" | "no-tools" | "tools-error" | "stdout-noise" | "invalid-tool" | "tool-name-too-long" | "too-many-tools" | "tools-changed" | "tool-missing" | "inner-program-missing" | "inner-program-suspect" | "inner-auth-missing" | "inner-untrusted-directory" | "browser-missing" | "backend-unreachable" | "native-module-mismatch" | "encoding-error" | "resource-locked" | "permission-withheld" | "output-schema-mismatch" | "call-timeout" | "call-error" | "bad-arguments" | "no-safe-call" | "calls-fail-in-client" | "works-in-client" | "upstream-rate-limit" | "upstream-quota" | "upstream-auth" | "upstream-error" | "limit-exceeded" | "not-writable" | "folder-missing" | "not-probed" | "machine-busy" | "stale-result" | "check-unconfirmed";

export type ConfigHistory = {
/**
 * For a broken server whose entry is no longer the one that last worked.
 */
since_it_worked: Change | null,
/**
 * Newest first.
 */
changes: Array<Change>, };

export type ConnectionStep = { stage: Stage, ms: number, passed: boolean, };

export type Cost = "free" | "remote" | "browser" | "model";

/**
 * How much the client's records can say of a server.
 */
export type Coverage = "unrecorded" | "needs-transcripts" | "recent" | "whole";

export type Dashboard = { headline: string, remainder: string,
/**
 * For the header's light and the tray's icon. Servers that are not watched have no say in it.
 */
worst: Attention, last_probed: string | null,
/**
 * Worst first.
 */
servers: Array<ServerRow>,
/**
 * The files that have findings.
 */
faulty_files: Array<FileEntry>,
/**
 * Where servers were looked for. Given only when none was found.
 */
looked: Array<string>, warnings: Array<string>,
/**
 * What holds for many servers, and is left out of each one's findings.
 */
shared_note: string | null,
/**
 * How each of the settings' extra files reads.
 */
extra_files: Array<string>, settings: Settings, snoozed: boolean, };

/**
 * Its words are in the engine's language.
 */
export type DeepCheck = {
/**
 * `skipped` when nothing was started: a session is active, or the server is no bridge or may not be launched.
 */
state: State, hops: Array<HopResult>, message: string, evidence: Redacted | null, remedy: string | null, };

/**
 * How far a passing call reached.
 */
export type Depth = "server" | "inner" | "upstream";

export type Details = { tools: Array<ToolSummary>, tool_list_bytes: number | null,
/**
 * Since the previous probe that listed any.
 */
tools_added: Array<Redacted>, tools_removed: Array<Redacted>,
/**
 * The name and version that the server gives itself.
 */
server_info: Redacted | null, recipe: string | null,
/**
 * A call that waits for the user to allow its cost.
 */
awaits_permission: Cost | null,
/**
 * `None` for a remote server.
 */
observer: ObserverUse | null,
/**
 * The calls that would prove an unproven server, the best first.
 */
suggestions: Array<Suggestion>, memory_kib: number | null, steps: Array<ConnectionStep>, transcript: Array<TranscriptLine<Redacted>>, };

export type DiffLine = { kind: DiffLineKind, text: string, };

export type DiffLineKind = "gap" | "removed" | "added";

export type Difference = { field: string, before: string | null, after: string | null, };

export type ExtraFile = {
/**
 * Whose rules apply.
 */
client: ClientId, path: string, };

export type FailedCall = { at: string, tool: Redacted, finding: WordedFinding, };

export type FileEntry = { path: string, client: ClientId, findings: Array<WordedFinding>, };

/**
 * In the order in which they are made.
 */
export type Hop = "bridge" | "start" | "threads" | "stack-trace" | "evaluate" | "stop";

export type HopResult = { hop: Hop, title: string, state: State, };

export type JsonValue = number | string | boolean | Array<JsonValue> | { [key in string]: JsonValue } | null;

/**
 * Its words are the Fluent message `repair-KIND`.
 */
export type Kind = "absolute-path" | "add-to-path" | "direct-launch" | "update" | "raise-limit" | "cmd-wrapper" | "stand-in" | "wrap-beside" | "split-command" | "expand-path" | "trust-folder" | "plain-utf8" | "trailing-comma" | "root-key" | "add-type" | "move-setting";

export type Language = "en" | "ja";

export type LaunchDetails = {
/**
 * The command after expansion. `None` for a remote server.
 */
command: Redacted | null,
/**
 * The file that the command names, if there is one.
 */
program: Redacted | null, args: Array<Redacted>, folder: Redacted | null,
/**
 * The server's whole environment, with what was configured for it first.
 */
variables: Array<ValueDetails>, url: Redacted | null, headers: Array<ValueDetails>,
/**
 * Its words are the message `basis-BASIS`.
 */
basis: Basis,
/**
 * The ids of messages that take the parameter `client`.
 */
assumptions: Array<string>,
/**
 * Values that only the client holds.
 */
unknowns: Array<Redacted>,
/**
 * Repeats the launch in a POSIX shell, or in PowerShell on Windows. Secrets are placeholders.
 * Each word is redacted before it is quoted, since redacting the whole could undo the quoting.
 */
paste: string | null, };

export type Layer = "launch" | "tools" | "call";

export type Layers<T = Light> = { launch: T, tools: T, call: T, };

export type Light = { state: State,
/**
 * When the layer was tried.
 */
at?: string | null,
/**
 * How far a passing call reached.
 */
depth?: Depth | null,
/**
 * Where a call that was judged came from.
 */
source?: CallSource | null, };

/**
 * The client's start-up limit.
 */
export type Limit = {
/**
 * `None`: the client waits for ever.
 */
ms: number | null, source: LimitSource, };

export type LimitSource = { "kind": "client-default" } | { "kind": "setting", "name": string } | { "kind": "assumed" } | { "kind": "user" };

export type Mark = "ticked" | "open" | "failed";

export type Member = { name: string, text: string, };

export type Mode = "scheduled" | "when-idle" | "manual" | "paused";

/**
 * Whether the observer was in the server, and if not, why. Its words are the Fluent message `observer.NAME`.
 */
export type ObserverUse = "node" | "python" | "set-aside" | "unsuited" | "no-call" | "off";

/**
 * The calls that would prove one launch, in every client that has it.
 */
export type Offer = { ids: Array<string>, name: string, clients: Array<string>,
/**
 * The best first, and never empty.
 */
suggestions: Array<Suggestion>,
/**
 * The user has said no, and is not asked again.
 */
declined: boolean, };

export type Origin = "inherited" | "client" | "settings" | "env-file" | "entry" | "probe";

export type Overview = { dashboard: Dashboard, language: Language, demo: boolean, clients: Array<Client>,
/**
 * What the user has just chosen in the tray.
 */
wanted: string | null, };

export type ProbeKind = "now" | "cold" | "registry" | "allow-once";

export type Proposal = {
/**
 * The same for the same change of the same file.
 */
id: string, kind: Kind,
/**
 * The server's id. `None` for a repair of a whole file.
 */
server: string | null,
/**
 * What it does, a sentence for each step, each on its own line.
 */
title: string, reason: string | null, file: string, diff: Array<DiffLine>, cautions: Array<string>,
/**
 * Why Trilight cannot apply it.
 */
obstacle: string | null,
/**
 * What to paste into the file instead.
 */
snippet: string | null, };

/**
 * Text in which every credential has become its length, and which holds no terminal control codes.
 */
export type Redacted = string;

/**
 * What became of a forgotten sign-in at its authorization server.
 */
export type Revocation = "revoked" | "not-offered" | "failed";

export type Row = { label: string, value: string, };

export type Scope = "user" | "project" | "local" | "managed" | "plugin";

export type ServerChange = { "mode": Mode | null } | { "paused": boolean } | { "scheduled": boolean } | { "pinned": boolean } | { "daily-call-cap": number | null } | { "host-application": string } | { "allowed": boolean } | "decline-proof" | "forget-check" | { "accept-tools": string };

export type ServerDetail = { id: string,
/**
 * To be handed back with an approval, so that it covers what the user saw.
 */
fingerprint: string,
/**
 * `~/.claude.json:41`
 */
source: string | null,
/**
 * That the client would show "Connected", or that the same server works in another client.
 */
remarks: Array<string>, captions: Layers<string>,
/**
 * The decisive one first.
 */
findings: Array<WordedFinding>, limit: Limit, protocol: Redacted | null, cold_ms: number | null,
/**
 * It is fetched by a package runner, so it has a cold start and a registry entry.
 */
from_package: boolean, details: Details, launch: LaunchDetails,
/**
 * The command that a remote server's entry runs for its headers. An approval covers it too.
 */
header_helper: Redacted | null, last_connection: ClientConnection | null, chosen_mode: Mode | null, pinned: boolean, dormant: boolean, host_application: string | null, calls_today: number, daily_call_cap: number, saved_steps: Array<CallStep>, allowed: Array<Cost>, };

/**
 * All that is known of one server.
 */
export type ServerPage = { detail: ServerDetail, history: ConfigHistory,
/**
 * For a server that waits for approval.
 */
approval: ApprovalRequest | null,
/**
 * `None` where the store cannot be read.
 */
usage: ServerUsage | null, tool_changes: ToolDiff | null, checklist: Array<ChecklistItem>,
/**
 * The cost of a call that one click may permit.
 */
permissible: Cost | null,
/**
 * The calls that one click may make and save.
 */
suggestions: Array<Suggestion>, repairable: boolean, updatable: boolean,
/**
 * The repair that undo would take back.
 */
undoable: string | null,
/**
 * Signing Trilight in is the next step.
 */
wants_sign_in: boolean,
/**
 * Trilight holds a sign-in for it, lapsed or not.
 */
signed_in: boolean, };

export type ServerRow = { id: string, name: string, client: ClientId, client_title: string, scope: Scope, project: string | null,
/**
 * As little of the project's path as tells it from the others.
 */
project_label: string | null,
/**
 * The same for every registration of one command or URL.
 */
family: number, attention: Attention, layers: Layers<Light>, summary: string,
/**
 * For the tray's menu: "gemini: calls failing since 14:02".
 */
problem: string | null, handshake_ms: number | null, probed_at: string | null, activity: Activity | null, mode: Mode,
/**
 * Monitoring would launch it.
 */
scheduled: boolean, launchable: boolean, needs_approval: boolean,
/**
 * The command line or URL.
 */
runs: Redacted,
/**
 * The call that would be made, in words.
 */
calls: string, };

export type ServerUsage = { id: string, name: string, client: ClientId, client_title: string, coverage: Coverage,
/**
 * In the last 30 days, whatever the launch was.
 */
count: CallCount | null,
/**
 * Its client starts it, and has not called it for 30 days.
 */
unused: boolean,
/**
 * Roughly what its tool list adds to a conversation. `None` until it has listed its tools.
 */
tokens: number | null,
/**
 * The part of that for the tools that are unused.
 */
unused_tokens: number,
/**
 * Those that it lists, the most called first.
 */
tools: Array<ToolUsage>,
/**
 * The last call that failed in each way, newest first.
 */
failures: Array<FailedCall>,
/**
 * The counts in words, or why there are none.
 */
summary: string, };

export type Settings = {
/**
 * The user has seen what the app would run, and started monitoring.
 */
consented: boolean, paused: boolean,
/**
 * The clients' transcripts may be read for calls.
 */
transcripts: boolean, notifications: boolean,
/**
 * Whether the observer may be loaded into Node.js and Python servers.
 */
observer: boolean, snoozed_until: string | null, probe_interval_s: number,
/**
 * The user has chosen the probe interval, so it does not grow for a steady server.
 */
keeps_interval: boolean, call_interval_s: number,
/**
 * For each server, unless it has its own.
 */
daily_call_cap: number,
/**
 * The costs that a recipe's call or a guess may have, for every server.
 */
allowed: Array<Cost>,
/**
 * `None` follows the system.
 */
language: Language | null, extra_files: Array<ExtraFile>, projects: Array<string>,
/**
 * Start-up limits for the clients whose own is unknown.
 */
limits_ms: { [key in ClientId]?: number }, };

/**
 * The edits that the page may ask for, in its own units. Those that take a path are not among them.
 */
export type SettingsChange = "consent" | { "paused": boolean } | { "notifications": boolean } | { "snoozed": boolean } | { "observer": boolean } | { "transcripts": boolean } | { "language": Language | null } | { "probe-seconds": number | null } | { "call-seconds": number } | { "daily-call-cap": number } | { "allow-remote": boolean } | { "allow-browser": boolean } | { "limit-seconds": [ClientId, number | null] } | { "remove-file": number } | { "remove-project": number };

export type SettingsPage = { starts_at_login: boolean, has_tray: boolean, has_fixed_interval: boolean,
/**
 * `None` once the snooze is over.
 */
snoozed_until: string | null,
/**
 * The clients in use whose start-up limit nobody knows.
 */
assumed_limits: Array<AssumedLimit>, };

/**
 * Ordered from the mildest.
 */
export type Severity = "note" | "warning" | "error";

export type Span = "hour" | "six-hours" | "day" | "week" | "month" | "all";

export type Stage = "name-lookup" | "connection" | "tls" | "http-status" | "handshake";

export type State = "pass" | "warn" | "fail" | "unproven" | "skipped";

export type Subject = { "kind": "server", "id": string } | { "kind": "update", "id": string } | { "kind": "files" } | { "kind": "undo", "id": string | null };

export type Suggestion = {
/**
 * What a yes names it by.
 */
id: string, tool: Redacted, description: Redacted | null, cost: Cost, };

/**
 * Where a sign-in's tokens are kept.
 */
export type TokenStorage = "keychain" | "file";

export type ToolDiff = {
/**
 * To be handed back with an acceptance, so that it covers what the user saw.
 */
digest: string, since: string,
/**
 * Those that can break or endanger the user first.
 */
tools: Array<ChangedTool>,
/**
 * How many more tools have changed.
 */
left_out: number, };

export type ToolSummary = { name: Redacted, description: Redacted | null, read_only: boolean | null, destructive: boolean | null, open_world: boolean | null,
/**
 * JSON text.
 */
input_schema: Redacted | null,
/**
 * The size of its JSON in the list.
 */
bytes: number, };

export type ToolUsage = { name: Redacted, count: CallCount | null, unused: boolean, tokens: number, };

/**
 * The body of a call's result is never part of a transcript.
 */
export type TranscriptLine<Text> = {
/**
 * Since the launch.
 */
ms: number, channel: Channel, text: Text, };

export type Trial = { state: State, caption: string, findings: Array<WordedFinding>, answers: Array<Redacted>, };

/**
 * A Fluent message and its parameters. The window words it as [`Failure::message`] does.
 */
export type Unworded = { id: string, path: string, cause: string, };

/**
 * A variable or a header, without its value.
 */
export type ValueDetails = { name: Redacted,
/**
 * In characters.
 */
length: number,
/**
 * It stands for a value that only the client holds, so its length says nothing.
 */
is_placeholder: boolean,
/**
 * Its words are the message `origin-ORIGIN`.
 */
origin: Origin, };

export type WordedFinding = { code: Code, severity: Severity, layer: Layer | null, message: string,
/**
 * The decisive line of output.
 */
evidence: Redacted | null, remedy: string | null,
/**
 * The next step, where that is a Trilight command: its words, which run as given.
 */
command: Array<string> | null, };

export type Words = { language: Language, sources: Array<string>, };
