"""A scratch home folder with registered servers, for the benchmarks and the long sweeps. Linux only."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
INSTANT = str(FIXTURES / "instant-server.sh")
PROGRAM = os.path.abspath(sys.argv[1])


class Scratch:
    def __init__(self, home):
        self.home = home
        self.config = home / ".claude.json"
        self.env = {
            "HOME": str(home),
            "TRILIGHT_HOME": str(home / "data"),
            "TRILIGHT_SYSTEM_ROOT": str(home / "system"),
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
        }

    def register(self, servers):
        self.config.write_text(json.dumps({"mcpServers": servers}))

    def register_instant(self, count, **env):
        """`env` makes them wait or compute first; see the server's script."""
        self.register({f"s{n}": {"command": INSTANT, "args": [f"s{n}"], "env": env} for n in range(count)})

    def scripted(self, name, **script):
        path = self.home / f"{name}.json"
        path.write_text(json.dumps(script))
        return {"command": shutil.which("node"), "args": [str(FIXTURES / "scripted-server.cjs"), str(path)]}

    def run(self, *command, check=True):
        options = {"env": self.env, "cwd": self.home, "stdin": subprocess.DEVNULL}
        return subprocess.run(command, capture_output=True, text=True, check=check, **options).stdout

    def trilight(self, *args):
        return json.loads(self.run(PROGRAM, *args, "--json"))

    def seconds(self, *command):
        began = time.perf_counter()
        self.run(*command)
        return time.perf_counter() - began

    @contextmanager
    def started(self, *command, stdout=subprocess.PIPE):
        options = {"env": self.env, "cwd": self.home, "stdin": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, stdout=stdout, text=True, **options) as process:
            try:
                yield process
            finally:
                process.kill()


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory(prefix="trilight-") as home:
        yield Scratch(Path(home))


def all_pass(server):
    return all(light["state"] == "pass" for light in server["layers"].values())


def wait_for(what, holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := holds()):
        assert time.monotonic() < deadline, f"never happened: {what}"
        time.sleep(0.02)
    return result
