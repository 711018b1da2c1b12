"""Prints Trilight's licences, then those of the crates and npm packages inside its programs: licenses.py TARGET"""

import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

LICENCE_NAMES = ("license", "licence", "copying", "copyright", "notice", "unlicense")
# The rest of package.json's dependencies build the page and are not in it.
PAGE_PACKAGES = ("@fluent/bundle", "@tauri-apps/api", "svelte")

Part = tuple[str, Path]


def cargo(*args: str) -> str:
    return subprocess.run(["cargo", *args, "--locked"], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def crates(target: str) -> Iterator[Part]:
    tree = cargo("tree", "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    for crate in json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            title = f"{crate['name']} {crate['version']} ({crate['license']}) {crate['repository'] or ''}"
            yield title.strip(), Path(crate["manifest_path"]).parent


def page_packages() -> Iterator[Part]:
    for name in PAGE_PACKAGES:
        folder = Path("node_modules", name)
        package = json.loads((folder / "package.json").read_text("utf-8"))
        yield f"{name} {package['version']} ({package['license']})", folder


def licence_texts(folder: Path) -> list[str]:
    files = sorted(file for file in folder.iterdir() if file.is_file() and file.name.lower().startswith(LICENCE_NAMES))
    return [file.read_text("utf-8", "replace").strip() for file in files]


def main(target: str) -> None:
    titles_by_text: dict[str, list[str]] = defaultdict(list)
    for title, folder in [("Trilight (MIT OR Apache-2.0)", Path()), *crates(target), *page_packages()]:
        for text in licence_texts(folder) or ["These packages name their licence and include no text of it."]:
            titles_by_text[text].append(title)
    rule = "=" * 80
    for text, titles in titles_by_text.items():
        sys.stdout.buffer.write("\n".join([rule, *titles, rule, "", text, "", ""]).encode())


if __name__ == "__main__":
    main(sys.argv[1])
