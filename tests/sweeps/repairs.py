"""Repairs against real packages, a real client, a real terminal and a real full disk. Run by .ci/parts/repair."""

import json
import os
import pty
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

TRILIGHT = os.environ["TRILIGHT_BIN"]
NODE = Path(shutil.which("node"))
# What the package managers need to reach their registries.
NETWORK = re.compile(r"CERT|CA_BUNDLE|_PROXY$|^UV_(DEFAULT_)?INDEX|^NPM_CONFIG_REGISTRY", re.IGNORECASE)


class Scratch(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="trilight-")))
        self.home = self.root / "home"
        self.home.mkdir()
        self.env = {name: value for name, value in os.environ.items() if NETWORK.search(name)} | {
            "HOME": str(self.home),
            "TRILIGHT_HOME": str(self.root / "data"),
            "TRILIGHT_SYSTEM_ROOT": str(self.root / "system"),
            "PATH": f"{os.environ['UV_FOLDER']}:{NODE.parent}:/usr/bin:/bin",
            "LANG": "C.UTF-8",
            "UV_PYTHON": os.path.realpath(sys.executable),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def execute(self, *command):
        options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, "timeout": 900}
        return subprocess.run(command, env=self.env, cwd=self.home, check=False, **options)

    def mend(self, *args):
        done = self.execute(TRILIGHT, "fix", "--yes", *args)
        print(done.stdout)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout


class RealPackages(Scratch):
    def register(self, command, *args):
        self.config = self.home / ".claude.json"
        entry = {"command": command, "args": args, "env": {"MODE": "kept"}}
        trusted = {str(self.home): {"hasTrustDialogAccepted": True}}
        self.config.write_text(json.dumps({"mcpServers": {"s": entry}, "projects": trusted}, indent=2))

    def entry(self):
        return json.loads(self.config.read_text())["mcpServers"]["s"]

    def assert_claude_connects_with_no_cache_or_network(self):
        for cache in (".npm", ".cache"):
            shutil.rmtree(self.home / cache, ignore_errors=True)
        listed = self.execute("unshare", "-rn", NODE, os.environ["CLAUDE_WRAPPER"], "mcp", "list")
        print(listed.stdout)
        self.assertRegex(listed.stdout, r"(?m)^s: .*data/servers/.* Connected$", listed.stderr)

    def test_npx_is_repaired_then_updated_then_undone(self):
        launch = ["-y", "@modelcontextprotocol/server-filesystem@2025.8.21", str(self.home)]
        self.register("npx", *launch)
        self.assertIn("Handshake:", self.mend("s"))
        pinned = self.entry()
        self.assertEqual((pinned["command"], pinned["args"][1:], pinned["env"]), ("node", launch[2:], {"MODE": "kept"}))
        self.assertIn("2025.8.21", pinned["args"][0])
        self.assert_claude_connects_with_no_cache_or_network()

        self.mend("--update")
        self.assertNotIn("2025.8.21", self.entry()["args"][0])
        self.assert_claude_connects_with_no_cache_or_network()
        # Claude Code has rewritten its file by now.
        for args in (pinned["args"], launch):
            self.assertEqual(self.execute(TRILIGHT, "undo").returncode, 0)
            self.assertEqual(self.entry()["args"], args)

    def test_uvx_is_repaired(self):
        self.register("uvx", "mcp-server-time@2026.10.19", "--local-timezone", "UTC")
        self.assertIn("Handshake:", self.mend("s"))
        self.assertEqual(self.entry()["args"], ["--local-timezone", "UTC"])
        self.assert_claude_connects_with_no_cache_or_network()


class Writing(Scratch):
    def setUp(self):
        super().setUp()
        self.config = self.home / ".gemini" / "settings.json"
        self.config.parent.mkdir()
        self.new = json.dumps({"padding": "x" * 3_000_000}).encode()
        self.old = b"\xef\xbb\xbf" + self.new
        self.config.write_bytes(self.old)

    def test_a_full_disk_leaves_the_old_file(self):
        for full in (self.config.parent, self.root / "data" / "backups"):
            full.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.config, self.root / "old")
            script = f"""
                mount -t tmpfs -o size=4m none '{full}' && cp '{self.root}/old' '{self.config}' || exit 9
                '{TRILIGHT}' fix --yes; echo "exit $?"; cmp '{self.root}/old' '{self.config}' && ls -A '{full}'
            """
            done = self.execute("unshare", "-rm", "sh", "-c", script)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
            self.assertIn("No space left", done.stdout)
            self.assertRegex(done.stdout, r"exit 1\n(settings.json|lock)\n$")

    def test_a_kill_leaves_the_old_file_or_the_new(self):
        caught_writing = 0
        for delay_ms in range(20):
            for leftover in self.config.parent.iterdir():
                leftover.unlink()
            self.config.write_bytes(self.old)
            with subprocess.Popen(
                [TRILIGHT, "fix", "--yes"], env=self.env, cwd=self.home, stdout=subprocess.DEVNULL
            ) as run:
                while run.poll() is None and len(os.listdir(self.config.parent)) == 1:
                    pass
                time.sleep(delay_ms / 2000)
                run.kill()
            caught_writing += len(os.listdir(self.config.parent)) > 1
            self.assertTrue(self.config.read_bytes() in (self.old, self.new))
        self.assertGreater(caught_writing, 0)
        self.config.write_bytes(self.old)
        self.mend()
        self.assertEqual(os.listdir(self.config.parent), ["settings.json"])

    def test_a_terminal_is_asked(self):
        for answer, wanted in ((b"\n", self.old), (b"y\n", self.new)):
            ours, theirs = pty.openpty()
            with subprocess.Popen([TRILIGHT, "fix"], env=self.env, cwd=self.home, stdin=theirs, stdout=theirs):
                os.close(theirs)
                shown = b""
                while b"[y/N]" not in shown:
                    shown += os.read(ours, 4096)
                os.write(ours, answer)
            os.close(ours)
            self.assertTrue(self.config.read_bytes() == wanted)


if __name__ == "__main__":
    unittest.main()
