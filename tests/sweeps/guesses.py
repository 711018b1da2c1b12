"""The guess on published servers that have no recipe: healthy, with their service gone, and with a refused key.

`guesses.py install` fetches the packages of guesses.toml. `guesses.py run` needs a network of its own, where only
loopback exists. SWEEP_ONLY='word word' narrows both to some servers.
"""

import json
import os
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import tomllib

from packages import from_npm, from_pypi
from scratch import TRILIGHT, Json, Scratch, scratch
from stand_ins import KEY, daemon, unused_port, web_service

TARGET = 0.8
FALSE_LIGHTS = {"FALSE GREEN", "FALSE RED", "UNSAFE CALL"}
QUIET = {"DO_NOT_TRACK": "1", "FASTMCP_CHECK_FOR_UPDATES": "off", "OTEL_SDK_DISABLED": "true"}
# These say that something failed, and not what.
VAGUE_CODES = {"exited", "call-error", "connect-timeout", "tools-error"}


@dataclass(frozen=True)
class Trial:
    name: str
    state: str
    outcome: str
    seen: Json
    unserved: list[str]

    def __str__(self) -> str:
        lights = " ".join(light["state"] for light in self.seen["layers"].values())
        codes = " ".join(finding["code"] for finding in self.seen["findings"])
        line = f"{self.name:<14} {self.state:<8} {self.outcome:<15} {lights:<22} {self.seen['called'] or '-'} {codes}"
        return "\n".join([line, *(f"    not served: {request}" for request in self.unserved)])


def servers() -> dict[str, Json]:
    table = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())
    words = os.environ.get("SWEEP_ONLY", "").split() or [""]
    return {name: server for name, server in table.items() if any(word in name for word in words)}


def command(server: Json) -> list[str]:
    if "npm" in server:
        return from_npm(server["npm"], server.get("program"))
    return from_pypi(server["pypi"], server["program"])


def states(server: Json) -> list[str]:
    return ["healthy", "broken", "refused"] if "refusal" in server else ["healthy", "broken"]


@contextmanager
def staged(server: Json, state: str) -> Iterator[tuple[Scratch, Json, list[str]]]:
    """A scratch home, the server's entry, and the requests that its stand-in had no answer for."""
    with scratch() as home, ExitStack() as running:
        port, unserved = unused_port(), []
        programs = home.home / "bin"
        programs.mkdir()
        if state != "broken":
            if "routes" in server:
                unserved = running.enter_context(web_service(server, port, refuses=state == "refused"))
            if "daemon" in server:
                running.enter_context(daemon(server["daemon"], home, port))
            for name, script in server.get("programs", {}).items():
                (programs / name).write_text(f"#!/bin/sh\n{script}")
                (programs / name).chmod(0o755)

        def filled(text: str) -> str:
            return text.format(url=f"http://127.0.0.1:{port}", port=port, key=KEY, home=home.home)

        env = QUIET | {name: filled(value) for name, value in server.get("env", {}).items()}
        if "programs" in server:
            env["PATH"] = str(programs)
        program, *args = command(server) + [filled(arg) for arg in server.get("args", [])]
        home.env["MCP_TIMEOUT"] = "300000"
        yield home, {"command": program, "args": args, "env": env}, unserved


def outcome(server: Json, state: str, seen: Json) -> str:
    is_green = seen["layers"]["call"]["state"] in ("pass", "warn")
    is_red = any(light["state"] == "fail" for light in seen["layers"].values())
    codes = {finding["code"] for finding in seen["findings"] if finding["severity"] != "note"}
    if seen["called"] and seen["called"] not in server["harmless"]:
        return "UNSAFE CALL"
    if state == "refused" and codes & {"upstream-auth", "inner-auth-missing"}:
        return "key named"
    if is_green:
        return "green" if state == "healthy" else "FALSE GREEN"
    if is_red and state == "healthy":
        return "FALSE RED"
    if is_red:
        return "red" if codes - VAGUE_CODES else "red, no cause"
    return "unproven"


def attempt(name: str, server: Json, state: str) -> Trial:
    with staged(server, state) as (home, entry, unserved):
        home.register({name: entry})
        report = home.run(TRILIGHT, "check", name, "--allow", "remote", "--json", check=False).stdout
        (seen,) = json.loads(report)["servers"]
        return Trial(name, state, outcome(server, state, seen), seen, unserved)


def run() -> bool:
    jobs = [(name, server, state) for name, server in servers().items() for state in states(server)]
    counts: dict[str, Counter[str]] = {"healthy": Counter(), "broken": Counter(), "refused": Counter()}
    with ThreadPoolExecutor(2) as pool:
        for trial in pool.map(lambda job: attempt(*job), jobs):
            print(trial, flush=True)
            counts[trial.state][trial.outcome] += 1
    for state, outcomes in counts.items():
        print(f"{state}: {outcomes.total()} tried:", ", ".join(f"{n} {label}" for label, n in outcomes.most_common()))

    def meets_target(state: str, label: str) -> bool:
        return counts[state][label] >= TARGET * counts[state].total()

    has_false_light = any(FALSE_LIGHTS & outcomes.keys() for outcomes in counts.values())
    return meets_target("healthy", "green") and meets_target("broken", "red") and not has_false_light


if __name__ == "__main__":
    if sys.argv[1] == "install":
        for each in servers().values():
            command(each)
    else:
        sys.exit(0 if run() else 1)
