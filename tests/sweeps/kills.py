"""Kills a busy monitor 200 times at random moments.

No result that it printed may be missing from the history, and no process that it started may survive.
"""

import json
import random
import sqlite3
import time
from pathlib import Path

from scratch import TRILIGHT, Scratch, instant_servers, scratch, wait_for

KILLS = 200


def started_pids(box: Scratch) -> list[int]:
    lines = [line for log in box.home.glob("*.jsonl") for line in log.read_text().split("\n")[:-1]]
    return [event["pid"] for event in map(json.loads, lines) if "pid" in event]


def is_alive(pid: int) -> bool:
    try:
        return b"node" in Path(f"/proc/{pid}/cmdline").read_bytes()
    except OSError:
        return False


def main() -> None:
    moments = random.Random(7)
    with scratch() as box:
        servers = instant_servers(4)
        servers["daemon"] = box.scripted("daemon", orphan="daemon", stubborn=True, mute=True)
        servers["parent"] = box.scripted("parent", orphan="child")
        box.register(servers)
        printed, processes = set(), 0
        for _ in range(KILLS):
            with (box.home / "out").open("w") as out:
                with box.started(TRILIGHT, "watch", "--json", "--interval", "0.02", stdout=out):
                    time.sleep(moments.uniform(0, 0.5))
            results = map(json.loads, (box.home / "out").read_text().split("\n")[:-1])
            printed |= {(result["name"], result["layers"]["launch"]["at"][:23]) for result in results}
            wait_for("the end of every process", lambda: not any(map(is_alive, started_pids(box))), 5)
            processes += len(started_pids(box))
            for log in box.home.glob("*.jsonl"):
                log.unlink()

        histories = {name: box.trilight("history", name)["probes"] for name in servers}
        stored = {(name, probe["at"].rstrip("Z")) for name, probes in histories.items() for probe in probes}
        lost = {(name, at) for name, at in printed if not {(name, at), (name, at[:19])} & stored}
        integrity = sqlite3.connect(box.database).execute("PRAGMA integrity_check").fetchone()
        print(f"{KILLS} kills: {len(printed)} results printed, {len(lost)} lost; {processes} processes, none left")
        assert printed and processes and not lost and integrity == ("ok",), (sorted(lost)[:5], integrity)
        assert not list(box.data.glob("*.damaged-*"))


main()
