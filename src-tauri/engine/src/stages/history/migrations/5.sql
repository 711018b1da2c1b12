-- The tools that each server is known to have, and those that it lists now if they differ, as JSON.
CREATE TABLE known_tools (
    server INTEGER PRIMARY KEY REFERENCES servers,
    known TEXT NOT NULL
);
