"""What the observer adds to the handshake of published servers."""

import os
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from meters import Figure
from scratch import NODE, TRILIGHT, scratch

RUNS = 31


def overhead() -> Iterator[Figure]:
    node_server = Path(os.environ["NODE_SERVERS"], "mcp-server-memory").resolve()
    entries = {
        "node": {"command": NODE, "args": [str(node_server)]},
        "python": {"command": str(Path(os.environ["PYTHON_SERVERS"], "mcp-server-time"))},
    }
    for runtime, entry in entries.items():
        with scratch() as watched, scratch() as plain:
            plain.run(TRILIGHT, "settings", "--observer", "false")
            for box, used in ((watched, runtime), (plain, "off")):
                box.register({"s": entry})
                assert box.proven("--verbose")[0]["details"]["observer"] == used
            pairs = [[box.proven()[0]["handshake_ms"] for box in (watched, plain)] for _ in range(RUNS)]
        # Each run is held against its neighbour, so that a change in the machine's load cancels out.
        added = median(with_it / without for with_it, without in pairs) - 1
        usual = median(without for _, without in pairs)
        yield Figure(f"observer in {runtime}", f"{added:+.1%} on {usual} ms", added < 0.1)
