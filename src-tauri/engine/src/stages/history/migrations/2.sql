-- Who chose the call: `saved`, `project`, `recipe`, `guess`, `request` or `client`.
ALTER TABLE probes ADD COLUMN call_source TEXT;
