"""Repairs against real packages, a real client, a real terminal and a real full disk. Run by .ci/parts/repair."""

import json
import os
import pty
import re
import shutil
import subprocess
import sys
import time
import unittest
from pathlib import Path

from scratch import NODE, TRILIGHT, Json, scratch

# What the package managers need to reach their registries.
NETWORK = re.compile(r"CERT|CA_BUNDLE|_PROXY$|^UV_(DEFAULT_)?INDEX|^NPM_CONFIG_REGISTRY", re.IGNORECASE)


class Repairing(unittest.TestCase):
    def setUp(self) -> None:
        self.box = self.enterContext(scratch())
        self.box.env |= {name: value for name, value in os.environ.items() if NETWORK.search(name)} | {
            "PATH": f"{os.environ['UV_FOLDER']}:{Path(NODE).parent}:{self.box.env['PATH']}",
            "UV_PYTHON": os.path.realpath(sys.executable),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def mend(self, *args: str) -> str:
        done = self.box.run(TRILIGHT, "fix", "--yes", *args, check=False)
        print(done.stdout)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout


class RealPackages(Repairing):
    def register(self, command: str, *args: str) -> None:
        entry = {"command": command, "args": args, "env": {"MODE": "kept"}}
        trusted = {str(self.box.home): {"hasTrustDialogAccepted": True}}
        self.box.config.write_text(json.dumps({"mcpServers": {"s": entry}, "projects": trusted}, indent=2))

    def entry(self) -> Json:
        return json.loads(self.box.config.read_text())["mcpServers"]["s"]

    def assert_claude_connects_with_no_cache_or_network(self) -> None:
        for cache in (".npm", ".cache"):
            shutil.rmtree(self.box.home / cache, ignore_errors=True)
        listed = self.box.run("unshare", "-rn", NODE, os.environ["CLAUDE_WRAPPER"], "mcp", "list")
        print(listed.stdout)
        self.assertRegex(listed.stdout, r"(?m)^s: .*data/servers/.* Connected$", listed.stderr)

    def test_npx_is_repaired_then_updated_then_undone(self) -> None:
        launch = ["-y", "@modelcontextprotocol/server-filesystem@2025.8.21", str(self.box.home)]
        self.register("npx", *launch)
        self.assertIn("Handshake:", self.mend("s"))
        pinned = self.entry()
        self.assertEqual((pinned["command"], pinned["args"][1:], pinned["env"]), ("node", launch[2:], {"MODE": "kept"}))
        self.assertIn("2025.8.21", pinned["args"][0])
        self.assert_claude_connects_with_no_cache_or_network()

        self.mend("--update")
        self.assertNotIn("2025.8.21", self.entry()["args"][0])
        self.assert_claude_connects_with_no_cache_or_network()
        offline = self.box.run("unshare", "-rn", TRILIGHT, "fix", "--update", "--yes", check=False)
        self.assertIn("could not be looked up", offline.stdout)
        # Claude Code has rewritten its file by now.
        for args in (pinned["args"], launch):
            self.box.run(TRILIGHT, "undo")
            self.assertEqual(self.entry()["args"], args)

    def test_uvx_is_repaired(self) -> None:
        self.register("uvx", "mcp-server-time@2026.10.19", "--local-timezone", "UTC")
        self.assertIn("Handshake:", self.mend("s"))
        self.assertEqual(self.entry()["args"], ["--local-timezone", "UTC"])
        self.assert_claude_connects_with_no_cache_or_network()


class Writing(Repairing):
    def setUp(self) -> None:
        super().setUp()
        self.config = self.box.home / ".gemini" / "settings.json"
        self.config.parent.mkdir()
        self.new = json.dumps({"padding": "x" * 3_000_000}).encode()
        self.old = b"\xef\xbb\xbf" + self.new
        self.config.write_bytes(self.old)

    def test_a_full_disk_leaves_the_old_file(self) -> None:
        for full in (self.config.parent, self.box.data / "backups"):
            full.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.config, self.box.home / "old")
            script = f"""
                mount -t tmpfs -o size=4m none '{full}' && cp '{self.box.home}/old' '{self.config}' || exit 9
                '{TRILIGHT}' fix --yes; echo "exit $?"; cmp '{self.box.home}/old' '{self.config}' && ls -A '{full}'
            """
            done = self.box.run("unshare", "-rm", "sh", "-c", script, check=False)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
            self.assertIn("No space left", done.stdout)
            self.assertRegex(done.stdout, r"exit 1\n(settings.json|lock)\n$")

    def test_a_kill_leaves_the_old_file_or_the_new(self) -> None:
        caught_writing = 0
        for delay_ms in range(20):
            for leftover in self.config.parent.iterdir():
                leftover.unlink()
            self.config.write_bytes(self.old)
            with self.box.started(TRILIGHT, "fix", "--yes", stdout=subprocess.DEVNULL) as run:
                while run.poll() is None and len(os.listdir(self.config.parent)) == 1:
                    pass
                time.sleep(delay_ms / 2000)
            caught_writing += len(os.listdir(self.config.parent)) > 1
            self.assertTrue(self.config.read_bytes() in (self.old, self.new))
        self.assertGreater(caught_writing, 0)
        self.config.write_bytes(self.old)
        self.mend()
        self.assertEqual(os.listdir(self.config.parent), ["settings.json"])

    def test_a_terminal_is_asked(self) -> None:
        for answer, wanted in ((b"\n", self.old), (b"y\n", self.new)):
            ours, theirs = pty.openpty()
            with self.box.started(TRILIGHT, "fix", stdin=theirs, stdout=theirs) as run:
                os.close(theirs)
                shown = b""
                while b"[y/N]" not in shown:
                    shown += os.read(ours, 4096)
                os.write(ours, answer)
                run.wait()
            os.close(ours)
            self.assertTrue(self.config.read_bytes() == wanted)


if __name__ == "__main__":
    unittest.main()
