-- Times are milliseconds since 1970, UTC. A released migration never changes: add another.

CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) WITHOUT ROWID;

-- The JSON columns are NULL until something is stored in them.
CREATE TABLE servers (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    approved_fingerprint TEXT,
    approved_here INTEGER NOT NULL DEFAULT 0,
    preferences TEXT,
    ledger TEXT
);

CREATE TABLE details (
    server INTEGER PRIMARY KEY REFERENCES servers,
    details TEXT NOT NULL
);

CREATE TABLE probes (
    server INTEGER NOT NULL REFERENCES servers,
    at INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    launch TEXT NOT NULL,
    tools TEXT NOT NULL,
    call TEXT NOT NULL,
    call_at INTEGER,
    depth TEXT,
    handshake_ms INTEGER,
    ready_ms INTEGER,
    cold_ms INTEGER,
    limit_ms INTEGER,
    limit_source TEXT NOT NULL,
    protocol TEXT,
    called TEXT,
    findings TEXT NOT NULL
);
CREATE INDEX probes_by_server ON probes (server, at);

-- What remains of probes past their retention: one row for each server and UTC day.
CREATE TABLE days (
    server INTEGER NOT NULL REFERENCES servers,
    at INTEGER NOT NULL,
    probes INTEGER NOT NULL,
    launch_failures INTEGER NOT NULL,
    tools_failures INTEGER NOT NULL,
    call_failures INTEGER NOT NULL,
    handshakes INTEGER NOT NULL,
    handshake_total_ms INTEGER NOT NULL,
    handshake_max_ms INTEGER NOT NULL,
    PRIMARY KEY (server, at)
) WITHOUT ROWID;

-- Each state that a server's entry was seen in, as JSON, with secrets as a length and a keyed digest.
CREATE TABLE revisions (
    server INTEGER NOT NULL REFERENCES servers,
    revision TEXT NOT NULL
);
CREATE INDEX revisions_by_server ON revisions (server);

-- The digest of each server's newest revision, and the findings that stand against it.
CREATE TABLE heads (
    server INTEGER PRIMARY KEY REFERENCES servers,
    head TEXT NOT NULL
);
