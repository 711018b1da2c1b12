"""A scratch home folder with registered servers, for the benchmarks and the long sweeps. Linux only."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
INSTANT = str(FIXTURES / "instant-server.sh")
NODE = shutil.which("node")
TRILIGHT = os.environ["TRILIGHT_BIN"]

Json = dict[str, Any]
Word = str | Path


class Scratch:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.data = home / "data"
        self.database = self.data / "trilight.sqlite"
        self.config = home / ".claude.json"
        self.env = {
            "HOME": str(home),
            "TRILIGHT_HOME": str(self.data),
            "TRILIGHT_SYSTEM_ROOT": str(home / "system"),
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
        }

    def write_json(self, name: str, content: Json) -> Path:
        (self.home / name).write_text(json.dumps(content))
        return self.home / name

    def register(self, servers: Json) -> None:
        self.write_json(self.config.name, {"mcpServers": servers})

    def register_instant(self, count: int, **env: str) -> None:
        self.register(instant_servers(count, **env))

    def scripted(self, name: str, **script: object) -> Json:
        path = self.write_json(f"{name}.json", script)
        return {"command": NODE, "args": [str(FIXTURES / "scripted-server.cjs"), str(path)]}

    def run(self, *command: Word, check: bool = True) -> subprocess.CompletedProcess[str]:
        options = {"env": self.env, "cwd": self.home, "stdin": subprocess.DEVNULL}
        return subprocess.run(command, capture_output=True, text=True, check=check, **options)

    def trilight(self, *args: str) -> Json:
        return json.loads(self.run(TRILIGHT, *args, "--json").stdout)

    def proven(self, *names: str) -> list[Json]:
        """Checks the servers, each of which must pass."""
        servers = self.trilight("check", *names)["servers"]
        assert servers and all(map(all_pass, servers)), servers
        return servers

    @contextmanager
    def started(self, *command: Word, **streams: object) -> Iterator[subprocess.Popen[str]]:
        """A process that is killed when the block ends."""
        usual = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, env=self.env, cwd=self.home, text=True, **(usual | streams)) as process:
            try:
                yield process
            finally:
                process.kill()


@contextmanager
def scratch() -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="trilight-") as home:
        yield Scratch(Path(home))


def instant_servers(count: int, **env: str) -> Json:
    """`env` makes them wait or compute first; see the server's script."""
    return {f"s{n}": {"command": INSTANT, "args": [f"s{n}"], "env": env} for n in range(count)}


def all_pass(server: Json) -> bool:
    return all(light["state"] == "pass" for light in server["layers"].values())


def wait_for(what: str, holds: Callable[[], bool], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, f"never happened: {what}"
        time.sleep(0.02)
