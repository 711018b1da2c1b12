// The installer named by TRILIGHT_INSTALLER, in a scratch copy of the Wine prefix of scripts/windows-setup.
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { onWindows, runInWine } from "../support/wine.js";
import { until } from "../window/kit/wait.js";
import { BROKEN, EXPECTED_LIGHTS, lightsIn } from "./servers.js";

const { TRILIGHT_INSTALLER, PATH, WINEPREFIX, WINEPATH, WINEDLLOVERRIDES } = process.env;
const SCRIPTED = join(import.meta.dirname, "../fixtures/scripted-server.cjs");
const UNINSTALL_KEY = String.raw`HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Trilight`;
const RUN_KEY = String.raw`HKCU\Software\Microsoft\Windows\CurrentVersion\Run`;

const root = fs.mkdtempSync(join(tmpdir(), "trilight-installer-"));
const profile = join(root, "wine/drive_c/users", userInfo().username);
const folder = join(profile, "AppData/Local/Programs/Trilight");
const shortcut = join(profile, "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Trilight.lnk");
const FOLDER = `C:\\users\\${userInfo().username}\\AppData\\Local\\Programs\\Trilight`;

const options = {
  cwd: root,
  env: {
    PATH,
    WINEPATH,
    WINEDLLOVERRIDES,
    WINEDEBUG: "-all",
    WINEPREFIX: join(root, "wine"),
    HOME: root,
    LANG: "C.UTF-8",
    TRILIGHT_SYSTEM_ROOT: onWindows(join(root, "system")),
  },
};

const wine = (...command) => runInWine(command, options);
const registry = (key, name) => wine("reg", "query", key, "/v", name).stdout.match(/REG_.*/)?.[0];
const userPath = () => registry("HKCU\\Environment", "Path");
const setUserPath = (value) =>
  wine("reg", "add", "HKCU\\Environment", "/f", "/v", "Path", "/t", "REG_EXPAND_SZ", "/d", value);
const install = () => wine(TRILIGHT_INSTALLER, "/S").status;

/** The uninstaller hands over to a copy of itself, which removes this key last. */
async function uninstall() {
  wine(join(folder, "uninstall.exe"), "/S");
  await until("the uninstaller", () => !registry(UNINSTALL_KEY, "DisplayName"));
}

before(() => {
  execFileSync("cp", ["--archive", "--reflink=auto", WINEPREFIX, options.env.WINEPREFIX]);
  spawnSync("wineserver", ["--persistent"], { ...options, stdio: "ignore" });
});

after(() => {
  spawnSync("wineserver", ["--kill"], options);
  fs.rmSync(root, { recursive: true, force: true, maxRetries: 20 });
});

test("it installs for one user, and `trilight check` is then on PATH and gives the right lights", () => {
  assert.equal(install(), 0);
  for (const file of ["trilight-desktop.exe", "WebView2Loader.dll"]) {
    assert.ok(fs.existsSync(join(folder, file)), file);
  }
  const licences = fs.readFileSync(join(folder, "trilight-licenses.txt"), "utf8");
  assert.match(licences, /^WebView2Loader\.dll.*\n=+\n\nCopyright \(C\) Microsoft/m);
  assert.ok(fs.existsSync(shortcut));
  assert.match(wine(join(folder, "trilight-desktop.exe"), "--version").stdout, /^trilight-desktop \d/);

  const scripted = (name, script) => {
    fs.writeFileSync(join(root, `${name}.json`), JSON.stringify(script));
    return { command: "node", args: [onWindows(SCRIPTED), onWindows(join(root, `${name}.json`))] };
  };
  const mcpServers = { healthy: scripted("healthy", {}), broken: scripted("broken", BROKEN) };
  fs.writeFileSync(join(profile, ".claude.json"), JSON.stringify({ mcpServers }));
  const { status, stdout } = wine("cmd", "/c", "trilight", "check", "--json");
  assert.deepEqual(lightsIn(stdout), EXPECTED_LIGHTS);
  assert.equal(status, 1);
});

test("it does not replace a program that is running", async () => {
  const args = [join(folder, "trilight.exe"), "wrap", "--", "node"];
  const server = spawn("wine", args, { ...options, stdio: ["pipe", "pipe", "ignore"] });
  server.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  await once(server.stdout, "data");
  const status = install();
  server.stdin.end();
  await once(server, "exit");
  assert.equal(status, 2);
});

test("the uninstaller removes what was installed, and leaves the user's data", async () => {
  wine("reg", "add", RUN_KEY, "/f", "/v", "Trilight", "/d", "trilight-desktop.exe --hidden");
  const data = () => fs.readdirSync(join(profile, "AppData/Local/Trilight"));
  const kept = data();
  assert.notDeepEqual(kept, []);
  await uninstall();
  assert.ok(!fs.existsSync(folder));
  assert.ok(!fs.existsSync(shortcut));
  assert.equal(registry(RUN_KEY, "Trilight"), undefined);
  assert.equal(userPath(), undefined);
  assert.deepEqual(data(), kept);
});

// A silent uninstaller shows no message, so its reading of the list is built into a program of its own.
test("the uninstaller reads which servers need a stand-in", () => {
  const servers = "gemini (Claude Code): gemini\r\n設定 (Cursor): codex\r\n";
  const standIns = join(profile, "AppData/Local/Trilight/stand-ins");
  fs.mkdirSync(standIns, { recursive: true });
  fs.writeFileSync(join(standIns, "servers.txt"), servers, "utf16le");
  const script = `Target amd64-unicode
    RequestExecutionLevel user
    SilentInstall silent
    OutFile "${join(root, "reader.exe")}"
    !include LogicLib.nsh
    !include "${join(import.meta.dirname, "../../packaging/windows/stand-ins.nsh")}"
    Section
      !insertmacro ListServersWithStandIns
      FileOpen $4 "$EXEDIR\\read.txt" w
      FileWriteUTF16LE $4 $0
    SectionEnd`;
  execFileSync("makensis", ["-V1", "-"], { input: script });
  wine(join(root, "reader.exe"));
  assert.equal(fs.readFileSync(join(root, "read.txt"), "utf16le"), servers);
});

test("a long PATH gains the folder once, and loses nothing else", async () => {
  const others = [...Array(200).keys()].map((index) => `%USERPROFILE%\\tools\\${index}`).join(";");
  const long = `${others};${FOLDER}-nightly`;
  setUserPath(long);
  assert.deepEqual([install(), install()], [0, 0]);
  assert.equal(userPath(), `REG_EXPAND_SZ    ${long};${FOLDER}`);
  setUserPath(`${long};${FOLDER};C:\\later`);
  await uninstall();
  assert.equal(userPath(), `REG_EXPAND_SZ    ${long};C:\\later`);
});

test("an entry that the user made stays on PATH", async () => {
  setUserPath(FOLDER.toLowerCase());
  assert.equal(install(), 0);
  await uninstall();
  assert.equal(userPath(), `REG_EXPAND_SZ    ${FOLDER.toLowerCase()}`);
});
