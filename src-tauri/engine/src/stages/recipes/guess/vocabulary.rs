//! The words by which a tool's name and description are read. All are in lower case.

/// A word of a name that holds one of these may reveal a secret, which also catches `getapikeys`.
#[rustfmt::skip]
pub(super) const SECRET_STEMS: &[&str] = &[
    "secret", "credential", "passw", "passphrase", "passkey", "token", "apikey", "accesskey", "oauth", "authoriz",
    "cookie", "environ", "getenv", "printenv", "dotenv", "privat", "keychain", "keyring", "keypair", "keystore",
    "clipboard", "config", "kubeconfig", "setting", "mnemonic", "wallet", "certificate", "webhook", "licens",
    "macro",
];

#[rustfmt::skip]
pub(super) const SECRET_WORDS: &[&str] = &[
    "env", "envs", "var", "vars", "variable", "variables", "key", "keys", "cred", "creds", "pass", "pwd", "pin", "otp",
    "totp", "mfa", "jwt", "pat", "pats", "dsn", "cert", "certs", "header", "headers", "seed", "ssh", "gpg", "dump",
    "auth", "vault", "vaults", "logins", "sends", "codes", "string", "strings", "qr",
];

#[rustfmt::skip]
pub(super) const MODEL_STEMS: &[&str] = &[
    "generat", "summari", "analyz", "analys", "research", "brainstorm", "translat", "transcri", "predict", "infer",
    "embed", "reason", "recommend", "suggest", "insight", "classif",
];

#[rustfmt::skip]
pub(super) const MODEL_WORDS: &[&str] = &[
    "ask", "chat", "prompt", "complete", "completion", "llm", "ai", "gpt", "think", "explain", "draft", "sample",
    "sampling", "consult", "agent", "review", "answer", "advice", "imagine",
];

/// Verbs that change something, wait or work for long, wherever they stand.
#[rustfmt::skip]
pub(super) const ACTIONS: &[&str] = &[
    "abort", "accept", "ack", "acknowledge", "acquire", "activate", "add", "allocate", "append", "apply", "approve",
    "assign", "attach", "audit", "authenticate", "ban", "benchmark", "bump", "buy", "cancel", "capture", "change",
    "checkout", "claim", "clean", "cleanup", "clear", "click", "clone", "close", "compact", "compile", "connect",
    "consume", "continue", "convert", "crawl", "create", "deactivate", "decrement", "del", "delete", "deploy",
    "dequeue", "destroy", "detach", "disable", "discard", "disconnect", "dismiss", "download", "drain", "drop", "edit",
    "elicit", "empty", "enable", "enqueue", "ensure", "erase", "eval", "evaluate", "evict", "exec", "execute", "exit",
    "expire", "export", "fix", "flush", "follow", "forget", "grant", "import", "increment", "init", "initialize",
    "insert", "install", "invalidate", "invite", "invoke", "join", "kill", "launch", "leave", "lint", "listen", "lock",
    "login", "logon", "logout", "long", "make", "mark", "migrate", "modify", "move", "mute", "navigate", "new", "next",
    "notify", "optimize", "overwrite", "pause", "pay", "play", "poll", "pop", "provision", "prune", "publish", "purge",
    "put", "quit", "rebase", "reboot", "rebuild", "receive", "reconnect", "redeploy", "redo", "refresh", "refund",
    "register", "reindex", "reject", "reload", "remove", "rename", "renew", "repair", "replace", "reply", "rerun",
    "rescan", "reset", "resolve", "restart", "restore", "resume", "retry", "revert", "revoke", "rm", "rollback",
    "rotate", "save", "scan", "scrape", "screenshot", "sell", "send", "set", "setup", "shuffle", "shutdown", "sign",
    "signin", "signout", "simulate", "skip", "sleep", "spawn", "start", "stop", "submit", "subscribe", "suspend",
    "switch", "sync", "synchronize", "tail", "take", "terminate", "tidy", "toggle", "train", "trigger", "truncate",
    "turn", "undo", "uninstall", "unlock", "unmute", "unregister", "unset", "unsubscribe", "update", "upgrade",
    "upload", "upsert", "vacuum", "wait", "wake", "watch", "wipe", "write",
];

/// Verbs of the same kind that are harmless as nouns or adjectives, as in `list_pull_requests`.
#[rustfmt::skip]
pub(super) const ACTIONS_OR_NOUNS: &[&str] = &[
    "archive", "backup", "block", "book", "build", "call", "charge", "commit", "copy", "end", "format", "index",
    "load", "merge", "open", "patch", "place", "post", "profile", "pull", "push", "record", "release", "request", "run",
    "scale", "schedule", "share", "snapshot", "step", "store", "stream", "test", "transfer",
];

#[rustfmt::skip]
pub(super) const READING_VERBS: &[&str] = &[
    "get", "list", "show", "describe", "count", "view", "retrieve", "search", "find", "fetch", "read", "browse",
    "inspect", "lookup", "query",
];

/// A name that ends in one of these asks for something, as `cache_stats` does.
#[rustfmt::skip]
pub(super) const READING_ENDINGS: &[&str] = &[
    "list", "ls", "ps", "count", "status", "stats", "statistics", "info", "health", "healthcheck", "healthz", "version",
    "overview", "whoami", "ping",
];

/// What a description that only reads may begin with, besides the reading verbs.
pub(super) const REPORTING_VERBS: &[&str] = &["return", "display", "print", "report", "enumerate", "provide", "check"];

/// Whether `word` is one of `verbs`, as it is or in the third person.
pub(super) fn is_form_of(word: &str, verbs: &[&str]) -> bool {
    let is_listed = |stem: &str| verbs.contains(&stem);
    is_listed(word)
        || word.strip_suffix('s').is_some_and(is_listed)
        || word.strip_suffix("es").is_some_and(is_listed)
        || word.strip_suffix("ies").is_some_and(|stem| is_listed(&format!("{stem}y")))
}

pub(super) fn is_plural(word: &str) -> bool {
    word.ends_with('s') && !["ss", "us", "is"].iter().any(|ending| word.ends_with(ending))
}

pub(super) fn begins_with_any(word: &str, stems: &[&str]) -> bool {
    stems.iter().any(|stem| word.starts_with(stem))
}
