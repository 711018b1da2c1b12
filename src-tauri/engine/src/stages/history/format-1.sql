-- Rows as format 1 stores them, with no field at its default. Every later release must read them whole.
INSERT INTO settings VALUES ('general', '{"consented":true,"paused":true,"notifications":false,
  "snoozed_until":"2026-03-02T13:00:00Z","probe_interval_s":77,"call_interval_s":88,"daily_call_cap":9,"language":"ja",
  "extra_files":[{"client":"claude-desktop","path":"team.json"}],"projects":["shop"],"limits_ms":{"lm-studio":45000}}');

INSERT INTO servers VALUES (1, 's', 'f', 1,
  '{"mode":"when-idle","pinned":true,"daily_call_cap":2,"host_application":"Figma",
    "check":{"program":"p","steps":[{"tool":"search","arguments":{"query":"todo"},"expect":"found"}],"allowed":["remote"]}}',
  '{"day":"2026-03-02","calls":2,"called":["2026-03-02T12:00:00Z","f"],
    "last_call":{"fingerprint":"f","light":{"state":"pass","at":"2026-03-02T12:00:00Z","depth":"upstream"},"tool":"search",
      "findings":[]},
    "refusals":1,"collided":true,"failing_since":"2026-03-01T12:00:00Z","failures":3,"notified":true}');

INSERT INTO details VALUES (1, '{
  "tools":[{"name":"search","description":"Finds notes","read_only":true,"open_world":false,"input_schema":"{}"}],
  "tool_list_bytes":203,"tools_added":["search"],"tools_removed":["find"],"server_info":"notes 1.0","recipe":"memory",
  "awaits_permission":"browser","memory_kib":14676,"steps":[{"stage":"name-lookup","ms":3,"passed":true}],
  "transcript":[{"ms":7,"channel":"stderr","text":"ready"}]}');

INSERT INTO probes VALUES (1, 1772452800000, 'f', 'warn', 'pass', 'pass', 1772452800000, 'inner', 400, 410, 9000, 30000,
  '{"kind":"setting","name":"MCP_TIMEOUT"}', '2025-11-25', 'search',
  '[{"code":"slow-handshake","variant":"assumed","severity":"warning","layer":"launch","params":{"took":"20"},
    "evidence":"warming up"}]');

INSERT INTO days VALUES (1, 1769990400000, 96, 1, 2, 3, 95, 38000, 900);

INSERT INTO revisions VALUES (1, '{"at":"2026-03-02T12:00:00Z","digest":"d","fingerprint":"f","author":"repair",
  "snapshot":{"fields":{"command":{"shown":"npx","length":3,"digest":"c"}},"credentials":{"API_KEY":"k"},"package":"demo"},
  "reverted":"direct-launch","blanked":["TOKEN"]}');

INSERT INTO heads VALUES (1, '{"digest":"d","at":"2026-03-02T12:00:00Z","announced":["e","undo"],
  "findings":[{"code":"reverted","variant":"repair","severity":"warning","layer":null,"params":{},"evidence":null}]}');
