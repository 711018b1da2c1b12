"""Published servers at pinned versions, installed once into the cache."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

CACHE = Path(os.environ["PACKAGE_CACHE"])
UV = Path(os.environ["UV_FOLDER"]) / "uv"


def from_npm(spec: str, script: str | None = None) -> list[str]:
    """The command that runs this script of `name@version`, or else its first program."""
    flags = ["--prefix", ".", "--ignore-scripts", "--no-audit", "--no-fund"]
    package = install_once(spec, ["npm", "install", *flags, spec]) / "node_modules" / spec.rsplit("@", 1)[0]
    programs = json.loads((package / "package.json").read_text())["bin"]
    first = programs if isinstance(programs, str) else next(iter(programs.values()))
    return [str(shutil.which("node")), str(package / (script or first))]


def from_pypi(requirements: list[str], program: str) -> list[str]:
    create = [str(UV), "venv", "--allow-existing", "--no-project", "--python", "python3", "."]
    install = [str(UV), "pip", "install", "--python", ".", *requirements]
    return [str(install_once(" ".join(requirements), create, install) / "bin" / program)]


def install_once(name: str, *commands: list[str]) -> Path:
    folder = CACHE / re.sub(r"[^A-Za-z0-9.-]", "_", name)
    mark = folder / ".complete"
    if not mark.exists():
        folder.mkdir(parents=True, exist_ok=True)
        for command in commands:
            run = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            if run.returncode != 0:
                raise RuntimeError(f"{name} cannot be installed: {run.stderr}")
        mark.touch()
    return folder
