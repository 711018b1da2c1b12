"""The two programs in the folder named by the argument check a healthy and a broken server, on any system.

No WebDriver reaches the window on macOS, so the app is judged by what it stores.
"""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path
from typing import Any

SERVER = Path(__file__).resolve().parents[1] / "fixtures" / "scripted-server.cjs"
SCRIPTS = {"healthy": {}, "broken": {"answer": {"run": "absent-inner-program"}}}
EXPECTED = {"healthy": ["pass", "pass", "pass"], "broken": ["pass", "pass", "fail"]}
PATIENCE_SECONDS = 180
# What a program needs to start and to show a window. The rest could lead to a real client's files.
KEPT = ["PATH", "PATHEXT", "SYSTEMROOT", "SYSTEMDRIVE", "COMSPEC", "TEMP", "TMP", "TMPDIR"]
KEPT += ["PROGRAMFILES", "PROGRAMFILES(X86)", "DISPLAY", "XAUTHORITY", "DBUS_SESSION_BUS_ADDRESS"]


class Installed:
    def __init__(self, folder: Path, home: Path) -> None:
        self.folder, self.home = folder, home
        own = {"HOME": "", "USERPROFILE": "", "APPDATA": "AppData/Roaming", "LOCALAPPDATA": "AppData/Local"}
        own |= {"TRILIGHT_HOME": "data", "TRILIGHT_SYSTEM_ROOT": "system"}
        self.env = {name: os.environ[name] for name in KEPT if name in os.environ}
        for name, place in own.items():
            (home / place).mkdir(parents=True, exist_ok=True)
            self.env[name] = str(home / place)

    def register(self) -> None:
        servers = {}
        for name, script in SCRIPTS.items():
            (self.home / f"{name}.json").write_text(json.dumps(script))
            servers[name] = {"command": shutil.which("node"), "args": [str(SERVER), str(self.home / f"{name}.json")]}
        (self.home / ".claude.json").write_text(json.dumps({"mcpServers": servers}))

    def trilight(self, *args: str) -> dict[str, Any]:
        command = [self.folder / "trilight", *args]
        return json.loads(subprocess.run(command, env=self.env, cwd=self.home, stdout=subprocess.PIPE).stdout)

    def lights(self, verb: str) -> dict[str, list[str]]:
        servers = self.trilight(verb, "--json")["servers"]
        return {each["name"]: [layer["state"] for layer in each["layers"].values()] for each in servers}

    def start_monitoring(self) -> None:
        """What the first window's one button does."""
        settings = self.trilight("settings") | {"consented": True, "notifications": False}
        with closing(sqlite3.connect(self.home / "data" / "trilight.sqlite")) as database, database:
            database.execute("REPLACE INTO settings VALUES ('general', ?)", [json.dumps(settings)])


def try_app(installed: Installed) -> None:
    installed.start_monitoring()
    deadline = time.monotonic() + PATIENCE_SECONDS
    with subprocess.Popen([installed.folder / "trilight-desktop"], env=installed.env, cwd=installed.home) as app:
        try:
            while (lights := installed.lights("status")) != EXPECTED:
                assert app.poll() is None, f"the app exited with {app.returncode}"
                assert time.monotonic() < deadline, f"the app's lights are {lights}"
                time.sleep(1)
        finally:
            app.kill()


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="trilight-", ignore_cleanup_errors=True) as home:
        installed = Installed(Path(sys.argv[1]).resolve(), Path(home).resolve())
        installed.register()
        # The app goes first, so that the stored results can only be its own.
        try_app(installed)
        lights = installed.lights("check")
        assert lights == EXPECTED, f"the command line's lights are {lights}"
    print("The app and the command line gave the right lights.")


if __name__ == "__main__":
    main()
