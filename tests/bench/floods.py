"""Peak memory of `check` against servers that send a gigabyte or never stop."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from meters import Figure, peak_mib
from scratch import FIXTURES, NODE, TRILIGHT, Json, Scratch, Word, all_pass, scratch

MOST_MIB = 100
NOTIFICATION = json.dumps({"jsonrpc": "2.0", "method": "notifications/message", "params": {"data": "x" * 2000}})
# Each has a transport, the server's script, and whether the probe must end at a limit.
FLOODS = {
    "one line on stdout": ("stdio", {"fd": 1, "text": "x", "mib": 1024}, True),
    "short lines on stdout": ("stdio", {"fd": 1, "text": "yes\n", "mib": 1024}, True),
    "one line on stderr": ("stdio", {"fd": 2, "text": "x", "mib": 1024}, False),
    "short lines on stderr": ("stdio", {"fd": 2, "text": "yes\n", "mib": 1024}, False),
    "one endless event": ("http", f"data: {'x' * 1000}\n", True),
    "endless notifications": ("http", f"data: {NOTIFICATION}\n\n", True),
}


@contextmanager
def flooding_server(box: Scratch, transport: str, flood: Json | str) -> Iterator[list[Word]]:
    """The arguments with which `check` reaches it."""
    command = [NODE, FIXTURES / "protocol" / f"{transport}.cjs", box.write_json("script.json", {"flood": flood})]
    if transport == "stdio":
        yield ["--", *command]
    else:
        with box.started(*command) as server:
            yield ["--url", f"http://127.0.0.1:{server.stdout.readline().split()[1]}/mcp"]


def peaks() -> Iterator[Figure]:
    for label, (transport, flood, is_cut_off) in FLOODS.items():
        with scratch() as box, flooding_server(box, transport, flood) as target:
            peak, output = peak_mib(box, [TRILIGHT, "check", "--json", *target])
        (server,) = json.loads(output)["servers"]
        codes = [finding["code"] for finding in server["findings"]]
        assert "limit-exceeded" in codes if is_cut_off else all_pass(server), server
        yield Figure(f"flood, {label}", f"{peak:.0f} MiB", peak < MOST_MIB)
