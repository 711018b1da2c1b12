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
