"""Speed and size against their targets: bench.py TRILIGHT DOCTOR NODE_TOOLS [MEASURE…]

Times are medians of whole runs, taken in turn with the peer's. Use a release build on a quiet machine.
"""

import json
import sqlite3
import sys
import time
from pathlib import Path
from statistics import median

from scratch import INSTANT, PROGRAM, all_pass, scratch

DOCTOR, NODE_TOOLS = sys.argv[2], Path(sys.argv[3])
missed = []


def report(measure, figure, holds=True):
    print(f"{'    ' if holds else 'MISS'} {measure}: {figure}", flush=True)
    if not holds:
        missed.append(measure)


def in_turn(box, commands, rounds):
    return [median(times) for times in zip(*([box.seconds(*c) for c in commands] for _ in range(rounds)), strict=True)]


def proven(box, *names):
    servers = box.trilight("check", *names)["servers"]
    assert all(map(all_pass, servers)), servers
    return servers


def peers():
    for count, target in ((1, 5), (20, 2.5)):
        with scratch() as box:
            box.register_instant(count)
            proven(box)
            box.env["PATH"] = f"{NODE_TOOLS}:{box.env['PATH']}"
            commands = {
                "trilight": [PROGRAM, "check", "--json"],
                "mcp-server-doctor": [DOCTOR, "doctor", box.config],
                "mcporter": [NODE_TOOLS / "mcporter", "--config", box.config, "list", "--json"],
            }
            if count == 1:
                commands["MCP Inspector"] = [NODE_TOOLS / "mcp-inspector", "--cli", INSTANT, "--method", "tools/list"]
            ours, *theirs = in_turn(box, commands.values(), 15)
            report(f"check, {count} instant", f"{ours * 1000:.1f} ms", min(theirs) / ours >= target)
            for peer, took in zip(list(commands)[1:], theirs, strict=True):
                report(f"  {peer}", f"{took * 1000:.0f} ms, {took / ours:.1f}x")


def scaling():
    with scratch() as few, scratch() as many:
        for box, count in ((few, 20), (many, 200)):
            box.register_instant(count)
            proven(box)
        rounds = [[box.seconds(PROGRAM, "check", "--json") for box in (few, many)] for _ in range(9)]
        short, long = map(median, zip(*rounds, strict=True))
        report("200 servers against 20", f"{long / short:.1f}x ({long * 1000:.0f} ms)", long / short <= 12)


def waiting():
    with scratch() as box:
        box.register_instant(20, WAIT_SECONDS="3")
        took = box.seconds(PROGRAM, "check", "--strict")
        report("20 servers that wait 3 s", f"{took:.1f} s", took <= 6)


def contention():
    with scratch() as box:
        box.register_instant(20, COUNT_TO="300000")
        alone = median(proven(box, "s0")[0]["handshake_ms"] for _ in range(5))
        together = median(server["handshake_ms"] for server in proven(box))
        figure = f"{together / alone:.2f}x the {alone} ms alone"
        report("handshake of 20 computing servers together", figure, together <= 1.5 * alone)


def resident_mib(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) / 1024


def cpu_seconds(process):
    threads = Path(f"/proc/{process.pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def footprint():
    with scratch() as box:
        box.register_instant(50)
        with box.started(PROGRAM, "watch", "--json", "--interval", "0.25") as watch:
            sizes = []
            for count, line in zip(range(1, 12_001), watch.stdout, strict=False):
                assert all_pass(json.loads(line)), line
                if count % 2000 == 0:
                    sizes.append(resident_mib(watch))
        report("watch, 50 servers", f"{max(sizes):.1f} MiB", max(sizes) < 25)
        report("  growth over 10,000 probes", f"{sizes[-1] - sizes[0]:+.2f} MiB", sizes[-1] - sizes[0] < 0.5)

        with box.started(PROGRAM, "watch", "--json") as watch:
            for _ in range(50):
                watch.stdout.readline()
            # Idle worker threads end within this time, and take their counts with them.
            time.sleep(12)
            before = cpu_seconds(watch)
            time.sleep(30)
            share = (cpu_seconds(watch) - before) / 30 * 100
        report("  CPU between probes", f"{share:.3f}%", share < 0.1)


def chart():
    with scratch() as box:
        box.register_instant(50)
        proven(box)
        path = box.home / "data" / "trilight.sqlite"
        with sqlite3.connect(path) as db:
            columns = [row[1] for row in db.execute("PRAGMA table_info(probes)")]
            earlier = {"at": "at - n * 900000", "handshake_ms": "300 + n * 7919 % 200"}
            db.execute("CREATE TEMP TABLE first AS SELECT * FROM probes")
            db.execute("DELETE FROM probes")
            values = ", ".join(earlier.get(column, column) for column in columns)
            db.execute(
                "WITH RECURSIVE quarters (n) AS (SELECT 365 * 96 UNION ALL SELECT n - 1 FROM quarters WHERE n > 0) "
                f"INSERT INTO probes SELECT {values} FROM quarters CROSS JOIN first"
            )
            db.execute("DELETE FROM settings WHERE name = 'tidied'")
        db.close()
        proven(box)
        history = box.trilight("history", "s7")
        assert len(history["probes"]) > 30 * 96 and len(history["days"]) > 330
        (took,) = in_turn(box, [[PROGRAM, "history", "s7", "--svg", "chart.svg"]], 15)
        report("chart from a year of 50 servers, whole command", f"{took * 1000:.0f} ms", took < 0.05)
        report("  the history's file", f"{path.stat().st_size / 2**20:.0f} MiB")


for measure in (peers, scaling, waiting, contention, footprint, chart):
    if measure.__name__ in sys.argv[4:] or not sys.argv[4:]:
        measure()
sys.exit(f"Missed: {', '.join(missed)}" if missed else 0)
