"""Time and peak memory of `trilight list` on a 50 MB ~/.claude.json, beside Node.js merely parsing that file."""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROJECTS, SERVERS, SIZE, RUNS = 500, 50, 50_000_000, 7
MOST_SECONDS, MOST_MIB = 1.0, 150


def write_state(root, prompt):
    """Written piece by piece, since a child's peak memory starts from its parent's."""
    history = json.dumps([prompt] * (SIZE // PROJECTS // len(json.dumps(prompt)) + 1))
    with (root / ".claude.json").open("w") as file:
        file.write('{"projects": {')
        for n in range(PROJECTS):
            folder = root / "work" / f"project-{n}"
            (folder / ".git").mkdir(parents=True)
            servers = json.dumps({f"s{n}": {"command": "node"}} if n < SERVERS else {})
            file.write(
                f'{"," if n else ""}\n{json.dumps(str(folder))}: {{"history": {history}, "mcpServers": {servers}}}'
            )
        file.write("}}")


def measure(command, root):
    """The median time in seconds, the highest peak in MiB, and the output."""
    env = {"HOME": str(root), "TRILIGHT_HOME": f"{root}/data", "TRILIGHT_SYSTEM_ROOT": f"{root}/system"}
    times, peaks = [], []
    for _ in range(RUNS):
        began = time.perf_counter()
        with subprocess.Popen(command, env=env, cwd=root, stdout=subprocess.PIPE) as child:
            output = child.stdout.read()
            _, status, usage = os.wait4(child.pid, 0)
        assert status == 0, f"{command[0]} failed"
        times.append(time.perf_counter() - began)
        peaks.append(usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10))
    return statistics.median(times), max(peaks), output


def holds(label, prompt):
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        write_state(root, prompt)
        seconds, mib, output = measure([sys.argv[1], "list", "--json"], root)
        parse = "JSON.parse(require('fs').readFileSync('.claude.json', 'utf8'))"
        node_seconds, node_mib, _ = measure([shutil.which("node"), "-e", parse], root)
    assert len(json.loads(output)["servers"]) == SERVERS
    print(f"{label}: list {seconds:.2f} s, {mib:.0f} MiB; Node.js {node_seconds:.2f} s, {node_mib:.0f} MiB")
    return seconds < MOST_SECONDS and mib < MOST_MIB


results = [
    holds("many short prompts", {"display": "run the tests", "pastedContents": {}, "timestamp": 1766660000000}),
    holds("long pasted text", {"display": 'テストを "直して"\n' * 200, "pastedContents": {}}),
]
sys.exit(0 if all(results) else f"over {MOST_SECONDS} s or {MOST_MIB} MiB")
