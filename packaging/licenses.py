"""Prints Trilight's licences, then those of all that is inside its programs: licenses.py TARGET [--cli]

`--cli` keeps to the command line, as built by its system's own toolchain. It fails on a package whose terms it
cannot find.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

LICENCE_NAMES = ("license", "licence", "copying", "copyright", "notice", "unlicense")
COPIES = Path("packaging/licenses")
APACHE = Path("LICENSE-APACHE")
# The other npm packages build the page and are not in it.
PAGE_PACKAGES = ("@fluent/bundle", "@tauri-apps/api", "esm-env", "svelte")
# What the Windows installer holds besides crates. Debian's packages of the two tools state their terms.
WINDOWS_PARTS = {
    "WebView2Loader.dll, from Microsoft's WebView2 SDK": sorted(COPIES.glob("WebView2Loader.*")),
    "The MinGW-w64 runtime": [Path("/usr/share/doc/mingw-w64-common/copyright")],
    "NSIS, in the installer and the uninstaller": [Path("/usr/share/doc/nsis-common/copyright")],
}


class Package(NamedTuple):
    name: str
    version: str
    licence: str
    folder: Path
    repository: str = ""

    @property
    def title(self) -> str:
        return f"{self.name} {self.version} ({self.licence}) {self.repository}".strip()


def cargo(*args: str) -> str:
    return subprocess.run(["cargo", *args, "--locked"], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def crates(target: str, *features: str) -> Iterator[Package]:
    tree = cargo("tree", *features, "--target", target, "--edges", "normal,no-proc-macro", "--prefix", "none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    for crate in json.loads(cargo("metadata", "--format-version", "1", "--filter-platform", target))["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            folder = Path(crate["manifest_path"]).parent
            yield Package(crate["name"], crate["version"], crate["license"] or "", folder, crate["repository"] or "")


def page_packages() -> Iterator[Package]:
    for name in PAGE_PACKAGES:
        folder = Path("node_modules", name)
        manifest = json.loads((folder / "package.json").read_text("utf-8"))
        yield Package(name, manifest["version"], manifest["license"], folder)


def files_in(folder: Path) -> list[Path]:
    return sorted(file for file in folder.iterdir() if file.is_file() and file.name.lower().startswith(LICENCE_NAMES))


def licence_files(package: Package, packages: list[Package]) -> list[Path]:
    if own := files_in(package.folder):
        return own
    if package.repository:
        # A repository that publishes several crates often packs its licence with only one of them.
        for other in packages:
            if (other.repository, other.licence) == (package.repository, package.licence) and files_in(other.folder):
                return files_in(other.folder)
        if (copy := COPIES / f"{Path(package.repository).name}.txt").exists():
            return [copy]
    # Unlike MIT's, this licence's text names no copyright holder, so one copy serves every package.
    if "Apache-2.0" in re.split(" OR |/", package.licence):
        return [APACHE]
    sys.exit(f"{package.title} includes no licence text. See {COPIES}/README.md.")


def main(target: str, cli_alone: bool) -> None:
    packages = [*crates(target, "--no-default-features")] if cli_alone else [*crates(target), *page_packages()]
    files_by_title = {
        "Trilight (MIT OR Apache-2.0)": files_in(Path()),
        "Rust's standard library (MIT OR Apache-2.0)": [APACHE],
        **{package.title: licence_files(package, packages) for package in packages},
        **(WINDOWS_PARTS if "windows" in target and not cli_alone else {}),
    }
    titles_by_text: dict[str, list[str]] = defaultdict(list)
    for title, files in files_by_title.items():
        for file in files:
            titles_by_text[file.read_text("utf-8", "replace").strip()].append(title)
    rule = "=" * 80
    for text, titles in titles_by_text.items():
        sys.stdout.buffer.write("\n".join([rule, *titles, rule, "", text, "", ""]).encode())


if __name__ == "__main__":
    main(sys.argv[1], "--cli" in sys.argv[2:])
