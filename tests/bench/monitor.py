"""What long monitoring of 50 servers costs: memory, CPU, and a year of history."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from meters import Figure, cpu_seconds, medians_in_turn, memory_mib
from scratch import TRILIGHT, all_pass, scratch

SERVERS = 50


def footprint() -> Iterator[Figure]:
    with scratch() as box:
        box.register_instant(SERVERS)
        with box.started(TRILIGHT, "watch", "--json", "--interval", "0.25") as watch:
            sizes = []
            for count in range(1, 12_001):
                line = watch.stdout.readline()
                assert all_pass(json.loads(line)), line
                if count % 2000 == 0:
                    sizes.append(memory_mib(watch))
        yield Figure(f"watch, {SERVERS} servers", f"{max(sizes):.1f} MiB", max(sizes) < 25)
        yield Figure("  growth over 10,000 probes", f"{sizes[-1] - sizes[0]:+.2f} MiB", sizes[-1] - sizes[0] < 0.5)

        with box.started(TRILIGHT, "watch", "--json") as watch:
            for _ in range(SERVERS):
                assert watch.stdout.readline()
            # Idle worker threads end within this time, and take their counts with them.
            time.sleep(12)
            before = cpu_seconds(watch)
            time.sleep(30)
            share = (cpu_seconds(watch) - before) / 30 * 100
        yield Figure("  CPU between probes", f"{share:.3f}%", share < 0.1)


def repeat_probes_for_a_year(database: Path) -> None:
    """Every quarter of an hour. The next check tidies them, as it would have all along."""
    with closing(sqlite3.connect(database)) as db, db:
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


def chart() -> Iterator[Figure]:
    with scratch() as box:
        box.register_instant(SERVERS)
        box.proven()
        repeat_probes_for_a_year(box.database)
        box.proven()
        history = box.trilight("history", "s7")
        assert len(history["probes"]) > 30 * 96 and len(history["days"]) > 330
        (took,) = medians_in_turn([(box, [TRILIGHT, "history", "s7", "--svg", "chart.svg"])], 15)
        yield Figure(f"chart from a year of {SERVERS} servers, whole command", f"{took * 1000:.0f} ms", took < 0.05)
        yield Figure("  the history's file", f"{box.database.stat().st_size / 2**20:.0f} MiB")
