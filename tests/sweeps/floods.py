"""Prints Trilight's peak memory under each flood, on Linux: python3 floods.py PROGRAM"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LIMIT_MIB = 100
SERVERS = Path(__file__).resolve().parents[1] / "fixtures" / "protocol"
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


def peak_mib(process):
    """The kernel's own high-water mark. Resource usage would count the server's memory too."""
    peak = 0
    while process.poll() is None:
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                peak = int(line.split()[1]) / 1024
        time.sleep(0.002)
    return peak


def measure(program, home, transport, flood):
    script = home / "script.json"
    script.write_text(json.dumps({"flood": flood}))
    server = [shutil.which("node"), str(SERVERS / f"{transport}.cjs"), str(script)]
    web = subprocess.Popen(server, stdout=subprocess.PIPE, text=True) if transport == "http" else None
    try:
        target = ["--url", f"http://127.0.0.1:{web.stdout.readline().split()[1]}/mcp"] if web else ["--", *server]
        env = dict.fromkeys(["HOME", "TRILIGHT_HOME", "TRILIGHT_SYSTEM_ROOT"], str(home))
        with (home / "report.json").open("w") as report:
            peak = peak_mib(subprocess.Popen([program, "check", "--json", *target], env=env, cwd=home, stdout=report))
    finally:
        if web:
            web.kill()
            web.wait()
    return peak, json.loads((home / "report.json").read_text())["servers"][0]


def main():
    program = Path(sys.argv[1]).resolve()
    holds = True
    for name, (transport, flood, is_cut_off) in FLOODS.items():
        with tempfile.TemporaryDirectory() as home:
            peak, server = measure(program, Path(home), transport, flood)
        codes = [finding["code"] for finding in server["findings"]]
        ended_well = "limit-exceeded" in codes if is_cut_off else server["layers"]["call"]["state"] == "pass"
        print(f"{peak:5.0f} MiB  {name} {codes}")
        holds &= ended_well and 0 < peak < LIMIT_MIB
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
