"""How time and memory are read."""

import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median
from subprocess import Popen
from typing import NamedTuple

from scratch import Scratch, Word

Run = tuple[Scratch, Sequence[Word]]


class Figure(NamedTuple):
    label: str
    value: str
    holds: bool = True


def seconds(box: Scratch, command: Sequence[Word]) -> float:
    began = time.perf_counter()
    box.run(*command)
    return time.perf_counter() - began


def medians_in_turn(runs: Iterable[Run], rounds: int) -> list[float]:
    """Each run's median time. They take turns, so that a busy moment slows them alike."""
    runs = list(runs)
    times = [[seconds(*run) for run in runs] for _ in range(rounds)]
    return [median(column) for column in zip(*times, strict=True)]


def memory_mib(process: Popen[str], field: str = "VmRSS") -> float:
    """A process that has exited has none."""
    _, found, rest = Path(f"/proc/{process.pid}/status").read_text().partition(f"{field}:")
    return int(rest.split()[0]) / 1024 if found else 0


def peak_mib(box: Scratch, command: Sequence[Word]) -> tuple[float, str]:
    """The kernel's high-water mark, and the output. Resource usage would count the parent's and the servers' too."""
    output, peak = box.home / "output", 0.0
    with output.open("w") as file, box.started(*command, stdout=file) as process:
        while process.poll() is None:
            peak = max(peak, memory_mib(process, "VmHWM"))
            time.sleep(0.002)
    assert peak, f"{command[0]} ended before its memory was read"
    return peak, output.read_text()


def cpu_seconds(process: Popen[str]) -> float:
    threads = Path(f"/proc/{process.pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9
