"""The CPU time of `list` for ten times the input, in each way that a config can grow."""

import resource
from collections.abc import Callable, Iterator

from meters import Figure
from scratch import TRILIGHT, Json, Scratch, scratch

SMALL, MOST_TIMES, RUNS = 300, 15, 3
SERVER: Json = {"command": "true"}


def password(number: int) -> str:
    return "Tea-" + "".join("aeioubdfgk"[int(digit)] for digit in f"{number:08}") + "7"


def passwords(box: Scratch, count: int) -> None:
    box.register({f"s{n}": SERVER | {"env": {"API_KEY": password(n)}} for n in range(count)})


def variables(box: Scratch, count: int) -> None:
    box.register({"s": SERVER | {"env": {f"KEY_{n}": password(n) for n in range(count)}}})


def arguments(box: Scratch, count: int) -> None:
    box.register({"s": SERVER | {"args": [f"--token={password(n)}" for n in range(count)]}})


def invalid_entries(box: Scratch, count: int) -> None:
    box.register({f"s{n}": {"command": n} for n in range(count)})


def projects(box: Scratch, count: int) -> None:
    """Each has a server of the user's server's name, and a file with another."""
    folders = [box.home / f"p{n}" for n in range(count)]
    for folder in folders:
        folder.mkdir()
        box.write_json(f"{folder.name}/.mcp.json", {"mcpServers": {"t": SERVER}})
    record = {"hasTrustDialogAccepted": True, "mcpServers": {"s": SERVER}}
    remembered = {str(folder): record for folder in folders}
    box.write_json(box.config.name, {"mcpServers": {"s": SERVER}, "projects": remembered})


SHAPES: dict[str, Callable[[Scratch, int], None]] = {
    "servers with a password each": passwords,
    "secret variables of one server": variables,
    "secret arguments of one server": arguments,
    "invalid entries": invalid_entries,
    "projects that share servers' names": projects,
}


def cpu_seconds(box: Scratch) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert box.run(TRILIGHT, "list", check=False).returncode < 2
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cost(fill: Callable[[Scratch, int], None], count: int) -> float:
    with scratch() as box:
        fill(box, count)
        return min(cpu_seconds(box) for _ in range(RUNS))


def tenfold() -> Iterator[Figure]:
    for label, fill in SHAPES.items():
        small, large = cost(fill, SMALL), cost(fill, 10 * SMALL)
        value = f"{large:.2f} s, {large / small:.1f}x that of {SMALL}"
        yield Figure(f"list, {10 * SMALL} {label}", value, large <= MOST_TIMES * small)
