"""Time and peak memory of `list` on a 50 MB ~/.claude.json, beside Node.js merely parsing that file."""

import json
from collections.abc import Iterator

from meters import Figure, medians_in_turn, peak_mib
from scratch import NODE, TRILIGHT, Json, Scratch, scratch

PROJECTS, SERVERS, SIZE, RUNS = 500, 50, 50_000_000, 7
MOST_SECONDS, MOST_MIB = 1.0, 150
PROMPTS = {
    "many short prompts": {"display": "run the tests", "pastedContents": {}, "timestamp": 1766660000000},
    "long pasted text": {"display": 'テストを "直して"\n' * 200, "pastedContents": {}},
}
LIST = [TRILIGHT, "list", "--json"]
PARSE = [NODE, "-e", "JSON.parse(require('fs').readFileSync('.claude.json', 'utf8'))"]


def write_config(box: Scratch, prompt: Json) -> None:
    history = [prompt] * (SIZE // PROJECTS // len(json.dumps(prompt)) + 1)
    projects = {}
    for n in range(PROJECTS):
        folder = box.home / "work" / f"project-{n}"
        (folder / ".git").mkdir(parents=True)
        servers = {f"s{n}": {"command": "node"}} if n < SERVERS else {}
        projects[str(folder)] = {"history": history, "mcpServers": servers}
    box.write_json(box.config.name, {"projects": projects})


def listing() -> Iterator[Figure]:
    for label, prompt in PROMPTS.items():
        with scratch() as box:
            write_config(box, prompt)
            assert len(box.trilight("list")["servers"]) == SERVERS
            ours, nodes = medians_in_turn([(box, LIST), (box, PARSE)], RUNS)
            mib, node_mib = (max(peak_mib(box, command)[0] for _ in range(RUNS)) for command in (LIST, PARSE))
        yield Figure(f"list, 50 MB of {label}", f"{ours:.2f} s, {mib:.0f} MiB", ours < MOST_SECONDS and mib < MOST_MIB)
        yield Figure("  Node.js parsing it", f"{nodes:.2f} s, {node_mib:.0f} MiB")
