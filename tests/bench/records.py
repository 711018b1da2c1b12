"""The first reading of 2 GB of transcripts in 5,000 files, and what they add to `check` afterwards."""

import json
import os
import time
from collections.abc import Iterator
from datetime import datetime, timezone

from meters import Figure, medians_in_turn, peak_mib, seconds
from scratch import TRILIGHT, Json, Scratch, scratch

FILES, FOLDERS, FILE_BYTES, CALLS_IN_A_FILE, RUNS = 5000, 50, 400_000, 10, 21
MOST_MIB, MOST_ADDED_MS, MOST_WAIT_S = 100, 50, 1
CHECK = [TRILIGHT, "check", "--json"]
ORDERS = json.dumps({"orders": [{"id": n, "item": "tea", "state": "shipped"} for n in range(40)]})


def write_session(box: Scratch, number: int, at: float) -> None:
    """Mostly a conversation and the client's own tools, as a real transcript is."""
    folder = box.home / f"project-{number % FOLDERS}"
    folder.mkdir(exist_ok=True)
    context = {
        "sessionId": f"session-{number}",
        "cwd": str(folder),
        "timestamp": datetime.fromtimestamp(at, timezone.utc).isoformat(),
    }

    def line(block: Json) -> str:
        return json.dumps({"message": {"content": [block]}} | context) + "\n"

    talk = line({"type": "text", "text": "Read the file, and テストを直して. " * 50})
    text = ""
    for call in range(CALLS_IN_A_FILE):
        call_id, fails = f"toolu_{number:012}_{call}", call == 0
        answer = "spawn lpr ENOENT" if fails else ORDERS
        text += talk * (FILE_BYTES // CALLS_IN_A_FILE // len(talk))
        text += line({"type": "tool_use", "id": call_id, "name": "mcp__s0__list", "input": {"shop": "north"}})
        text += line({"type": "tool_result", "tool_use_id": call_id, "content": answer, "is_error": fails})
    file = box.home / ".claude" / "projects" / folder.name / f"session-{number}.jsonl"
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    os.utime(file, (at, at))


def reading() -> Iterator[Figure]:
    with scratch() as box, scratch() as empty:
        for each in (box, empty):
            each.register_instant(1)
            each.run(TRILIGHT, "settings", "--allow", "transcripts")
        now = time.time() - 60
        for number in range(FILES):
            write_session(box, number, now - number * 500)
        size = sum(file.stat().st_size for file in box.home.glob(".claude/projects/*/*"))

        first = seconds(box, CHECK)
        usage = box.trilight("check")["servers"][0]["usage"]
        has_newest = abs(datetime.fromisoformat(usage["last_at"][:19] + "+00:00").timestamp() - now) < 2
        yield Figure("the first check, which reads the newest", f"{first:.2f} s", first < MOST_WAIT_S and has_newest)

        box.run(TRILIGHT, "settings", "--deny", "transcripts")
        box.run(TRILIGHT, "settings", "--allow", "transcripts")
        began = time.perf_counter()
        mib, output = peak_mib(box, [TRILIGHT, "usage", "--json"])
        took = time.perf_counter() - began
        assert json.loads(output)["servers"][0]["count"]["calls"] == FILES * CALLS_IN_A_FILE
        label = f"reading all {size / 1e9:.1f} GB in {FILES} files"
        yield Figure(label, f"{took:.1f} s, {mib:.0f} MiB", mib < MOST_MIB)

        with_records, without = medians_in_turn([(box, CHECK), (empty, CHECK)], RUNS)
        added_ms = (with_records - without) * 1000
        yield Figure("check afterwards, with nothing new", f"{added_ms:.0f} ms more", added_ms <= MOST_ADDED_MS)
