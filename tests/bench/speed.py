"""How long `check` takes: beside the peers, and as the servers grow in number."""

import os
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from meters import Figure, medians_in_turn, seconds
from scratch import INSTANT, TRILIGHT, scratch

CHECK = [TRILIGHT, "check", "--json"]


def peers() -> Iterator[Figure]:
    python_tools, node_tools = Path(os.environ["PYTHON_PEERS"]), Path(os.environ["NODE_PEERS"])
    for count, target in ((1, 5), (20, 2.5)):
        with scratch() as box:
            box.register_instant(count)
            box.proven()
            box.env["PATH"] = f"{node_tools}:{box.env['PATH']}"
            commands = {
                "mcp-server-doctor": [python_tools / "mcp-server-doctor", "doctor", box.config],
                "mcporter": [node_tools / "mcporter", "--config", box.config, "list", "--json"],
            }
            if count == 1:
                commands["MCP Inspector"] = [node_tools / "mcp-inspector", "--cli", INSTANT, "--method", "tools/list"]
            ours, *theirs = medians_in_turn([(box, command) for command in [CHECK, *commands.values()]], 15)
        yield Figure(f"check, {count} instant", f"{ours * 1000:.1f} ms", min(theirs) / ours >= target)
        for peer, took in zip(commands, theirs, strict=True):
            yield Figure(f"  {peer}", f"{took * 1000:.0f} ms, {took / ours:.1f}x")


def scaling() -> Iterator[Figure]:
    with scratch() as few, scratch() as many:
        for box, count in ((few, 20), (many, 200)):
            box.register_instant(count)
            box.proven()
        short, long = medians_in_turn([(few, CHECK), (many, CHECK)], 9)
    yield Figure("200 servers against 20", f"{long / short:.1f}x ({long * 1000:.0f} ms)", long / short <= 12)


def waiting() -> Iterator[Figure]:
    with scratch() as box:
        box.register_instant(20, WAIT_SECONDS="3")
        took = seconds(box, [TRILIGHT, "check", "--strict"])
    yield Figure("20 servers that wait 3 s", f"{took:.1f} s", took <= 6)


def contention() -> Iterator[Figure]:
    with scratch() as box:
        box.register_instant(20, COUNT_TO="300000")
        alone = median(box.proven("s0")[0]["handshake_ms"] for _ in range(5))
        together = median(server["handshake_ms"] for server in box.proven())
    value = f"{together / alone:.2f}x the {alone} ms alone"
    yield Figure("handshake of 20 computing servers together", value, together <= 1.5 * alone)
