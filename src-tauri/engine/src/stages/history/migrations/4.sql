-- How long a start took that ended without a handshake.
ALTER TABLE probes ADD COLUMN failed_ms INTEGER;
