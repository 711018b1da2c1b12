-- What the clients' own records show of each server: a start, or a call. No prompt, argument or answer.
CREATE TABLE client_uses (
    -- A keyed digest of the client's own id for it, so that reading it again adds nothing.
    key INTEGER PRIMARY KEY,
    server INTEGER NOT NULL REFERENCES servers,
    kind TEXT NOT NULL,
    -- A keyed digest too.
    session INTEGER NOT NULL,
    session_began INTEGER,
    at INTEGER NOT NULL,
    tool TEXT NOT NULL,
    outcome TEXT NOT NULL,
    state TEXT NOT NULL,
    finding TEXT,
    -- A log's call that a transcript has too.
    repeated INTEGER NOT NULL
);
-- It has all that a count needs, since the rows themselves lie in the order of a digest.
CREATE INDEX client_uses_by_time ON client_uses (server, at, outcome, repeated, session_began, session, kind, tool);
CREATE INDEX client_uses_by_session ON client_uses (server, session, kind, repeated, at);
CREATE INDEX client_starts ON client_uses (server, session, at) WHERE outcome = 'started';

-- How far each file of records has been read.
CREATE TABLE record_files (
    path TEXT PRIMARY KEY,
    client TEXT NOT NULL,
    kind TEXT NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,
    mark INTEGER NOT NULL
) WITHOUT ROWID;

-- The names that a file has calls for and no known server bears. The file is read again once one does.
CREATE TABLE unclaimed_calls (
    callee TEXT NOT NULL,
    kind TEXT NOT NULL,
    path TEXT NOT NULL,
    PRIMARY KEY (callee, kind, path)
) WITHOUT ROWID;
CREATE INDEX unclaimed_calls_by_path ON unclaimed_calls (path);
