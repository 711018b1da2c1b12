"""Trilight puts this on a Python server's path during a probe, to learn which programs it starts and which addresses it
reaches. It notes names, ports and statuses in the file `events` beside it; `events.rs` has the format.

It imports next to nothing and changes a module only once the server has imported it. An audit hook would be simpler,
but it runs for every file opened and every frame looked at, and sees neither a failure nor a status.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import ModuleType
    from typing import Any

    Note = Callable[..., None]
    After = Callable[[Any, BaseException | None], object]
    Before = Callable[..., After | None]

FOLDER = os.path.dirname(__file__)
MOST_ATTEMPTS = 5000
# They are written in Python themselves, and start the server with their own environment.
LAUNCHERS = ("pipx", "poetry", "pdm", "pipenv", "hatch", "conda", "uv", "uvx")
SHELL_WORDS = ("cd", "export", "set", "echo", "test", "[", ".", "source", "exit", "dir", "type", "chcp")
COROUTINE_FLAG = 0x80

attempts = iter(range(MOST_ATTEMPTS))
host_of_ip: dict[str, str] = {}
last_port: dict[str, int] = {}


def quietly(work: Callable[..., Any] | None, /, *args: Any, **options: Any) -> Any:
    """Nothing that goes wrong here may reach the server."""
    try:
        return work(*args, **options) if work else None
    except Exception:
        return None


def write(*fields: object) -> None:
    line = "\t".join(" ".join(str(field).split())[:300] for field in fields)
    with open(os.path.join(FOLDER, "events"), "ab", buffering=0) as events:
        events.write(f"{line}\n".encode(errors="replace"))


def begin(kind: str, target: str) -> Note:
    """Notes that an attempt begins, and returns the function that notes how it goes."""
    name = f"{os.getpid()}-{next(attempts)}"
    write(name, kind, target)
    return lambda *news: write(name, *news)


def around(owner: Any, name: str, before: Before) -> None:
    """Calls `before` with a function's arguments. What that returns is called with the result and the error."""
    from functools import wraps

    original = getattr(owner, name)

    def plain(*args: Any, **options: Any) -> Any:
        after = quietly(before, *args, **options)
        try:
            result = original(*args, **options)
        except BaseException as error:
            quietly(after, None, error)
            raise
        quietly(after, result, None)
        return result

    async def waiting(*args: Any, **options: Any) -> Any:
        after = quietly(before, *args, **options)
        try:
            result = await original(*args, **options)
        except BaseException as error:
            quietly(after, None, error)
            raise
        quietly(after, result, None)
        return result

    is_coroutine = hasattr(original, "__code__") and original.__code__.co_flags & COROUTINE_FLAG
    setattr(owner, name, wraps(original)(waiting if is_coroutine else plain))


def stem(file: str) -> str:
    return os.path.splitext(os.path.basename(file))[0].lower()


def programs_in(line: str) -> list[str]:
    """The programs that a shell's line names, without their arguments."""
    import re

    programs, is_program = [], True
    for word in re.findall(r"""(?:"[^"]*"|'[^']*'|[<>]&|[\\^][&|;]|[^\s"'&|;])+|[&|;\n]""", line):
        if word in ("&", "|", ";", "\n"):
            is_program = True
        elif is_program and "=" not in word and word != "exec":
            programs.append(re.sub(r"""["'^]""", "", word))
            is_program = False
    return [name for name in programs if name not in SHELL_WORDS and not re.search(r"[$`%(){}]", name)]


def watch_subprocess(subprocess: ModuleType) -> None:
    on_exit: dict[int, Callable[[int], None]] = {}

    class ExitStatus:
        """Every way of waiting for a child, asyncio's too, ends by setting this attribute."""

        def __set__(self, child: object, status: int | None) -> None:
            vars(child)["returncode"] = status
            if status is not None:
                quietly(on_exit.pop(id(child), None), status)

    def before(child: object, args: Any, *_: Any, shell: bool = False, env: Any = None, **__: Any) -> After:
        on_exit.pop(id(child), None)
        words = [os.fsdecode(word) for word in (args if isinstance(args, (list, tuple)) else [args])]
        line = words[0] if shell or (os.name == "nt" and isinstance(args, str)) else None
        if len(words) > 2 and stem(words[0]) in ("sh", "bash", "cmd") and words[1].lower() in ("-c", "-lc", "/c"):
            line, shell = words[2], True
        programs = words[:1] if line is None else programs_in(line)
        # Asking where a program is says whether it is missing, but does not run it.
        is_search = stem(programs[0]) in ("which", "where")
        if is_search:
            programs = (line.split() if line else words)[1:2]
        note = begin("program", programs[0])

        def exited(status: int) -> None:
            # cmd.exe has no exit status of its own for a missing program.
            may_be_missing = status != 0 and (is_search or (shell and (status == 127 or os.name == "nt")))
            missing = [name for name in programs if may_be_missing and not is_installed(name, env)]
            note(*(["void"] if missing or is_search else ["exited", status]))
            if missing:
                begin("program", missing[0])("not-found")

        def after(_: None, error: BaseException | None) -> None:
            if error is None:
                on_exit[id(child)] = exited
            if shell or is_search:
                return
            faults = {type(None): "started", FileNotFoundError: "not-found", PermissionError: "not-executable"}
            note(faults.get(type(error), "void"))

        return after

    subprocess.Popen.returncode = ExitStatus()
    around(subprocess.Popen, "__init__", before)


def is_installed(name: str, env: Any) -> bool:
    folders = [""] if os.path.dirname(name) else os.get_exec_path(env)
    endings = (".exe", ".com", ".cmd", ".bat", "") if os.name == "nt" else ("",)
    return any(os.path.isfile(os.path.join(folder, name + ending)) for folder in folders for ending in endings)


def watch_shutil(shutil: ModuleType) -> None:
    def before(name: Any, *_: Any, **__: Any) -> After:
        return lambda found, _: found or begin("program", os.fsdecode(name))("not-found")

    around(shutil, "which", before)


def address_of(host: Any, port: Any) -> str:
    name = os.fsdecode(host)
    name = host_of_ip.get(name, name)
    last_port[name] = port
    return f"[{name}]:{port}" if ":" in name else f"{name}:{port}"


def before_connect(connection: Any, address: Any) -> After | None:
    if connection.type != sys.modules["socket"].SOCK_STREAM:
        return None
    note = begin("address", address_of(*address[:2]) if isinstance(address, tuple) else os.fsdecode(address))

    def after(code: int | None, error: BaseException | None) -> None:
        # `connect_ex` returns the error's number.
        error = OSError(code, "") if code else error
        if error is None:
            note("connected")
        elif isinstance(error, (ConnectionRefusedError, FileNotFoundError)):
            note("refused")
        else:
            note("unknown-host" if type(error).__name__ == "gaierror" else "unreachable")

    return after


def watch_socket(socket: ModuleType) -> None:
    def before_look_up(host: Any, port: Any, *_: Any, **__: Any) -> After:
        def after(found: Any, error: BaseException | None) -> None:
            if error is None:
                host_of_ip.update((entry[4][0], os.fsdecode(host)) for entry in found)
            elif port:
                begin("address", address_of(host, port))("unknown-host")

        return after

    def before_blocking_connect(connection: Any, address: Any) -> After | None:
        return None if connection.gettimeout() == 0 else before_connect(connection, address)

    around(socket, "getaddrinfo", before_look_up)
    around(socket.socket, "connect", before_blocking_connect)
    around(socket.socket, "connect_ex", before_blocking_connect)


def watch_event_loop(loop: type) -> None:
    around(loop, "sock_connect", lambda _, connection, address: before_connect(connection, address))


def watch_ssl(ssl: ModuleType) -> None:
    def before(connection: Any, *_: Any, **__: Any) -> After:
        def after(_: None, error: BaseException | None) -> None:
            if error and not isinstance(error, (ssl.SSLWantReadError, ssl.SSLWantWriteError)):
                host = connection.server_hostname
                fault = "untrusted" if isinstance(error, ssl.SSLCertVerificationError) else "no-reply"
                begin("address", address_of(host, last_port.get(host, 443)))(fault)

        return after

    around(ssl.SSLSocket, "do_handshake", before)
    around(ssl.SSLObject, "do_handshake", before)


def watch_request(host: str, port: int, status_field: str) -> After:
    note = begin("address", address_of(host, port))

    def after(response: Any, error: BaseException | None) -> None:
        if error is None:
            note("status", getattr(response, status_field))
        else:
            # A request that the library itself turned down never left.
            was_sent = type(error).__name__ not in ("UnsupportedProtocol", "LocalProtocolError", "ResponseNotReady")
            note("no-reply" if was_sent else "void")

    return after


def watch_http_client(client: ModuleType) -> None:
    around(client.HTTPConnection, "getresponse", lambda self: watch_request(self.host, self.port, "status"))


def watch_httpx(httpx: ModuleType) -> None:
    def before(_: object, request: Any) -> After:
        url = request.url
        return watch_request(url.host, url.port or (443 if url.scheme == "https" else 80), "status_code")

    around(httpx.HTTPTransport, "handle_request", before)
    around(httpx.AsyncHTTPTransport, "handle_async_request", before)


def watch_aiohttp(aiohttp: ModuleType) -> None:
    around(aiohttp.ClientResponse, "start", lambda self, _: watch_request(self.url.host, self.url.port, "status"))


WATCHERS: dict[str, Callable[[ModuleType], None]] = {
    "subprocess": watch_subprocess,
    "shutil": watch_shutil,
    "socket": watch_socket,
    "ssl": watch_ssl,
    "asyncio.selector_events": lambda module: watch_event_loop(module.BaseSelectorEventLoop),
    "asyncio.proactor_events": lambda module: watch_event_loop(module.BaseProactorEventLoop),
    "http.client": watch_http_client,
    "httpx": watch_httpx,
    "httpx2": watch_httpx,
    "aiohttp": watch_aiohttp,
}


class ImportWatcher:
    """Lets the usual finders load a module, and then gives it to its watcher."""

    @classmethod
    def find_spec(cls, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in WATCHERS:
            return None
        finders = [finder for finder in sys.meta_path if finder is not cls and hasattr(finder, "find_spec")]
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        # Only a loader that was made for this one module may be changed.
        if spec and getattr(spec.loader, "name", None) == name:
            load = spec.loader.exec_module

            def load_and_watch(module: ModuleType) -> None:
                del spec.loader.exec_module
                load(module)
                quietly(WATCHERS[name], module)

            spec.loader.exec_module = load_and_watch
        return spec


def remove_traces() -> None:
    # The folder ends in a slash where the variable had a value before, so that even an empty one comes back.
    value = os.environ["PYTHONPATH"]
    if value == FOLDER:
        del os.environ["PYTHONPATH"]
    else:
        os.environ["PYTHONPATH"] = value.replace(FOLDER + os.sep + os.pathsep, "").replace(FOLDER, "")


def is_launcher() -> bool:
    command = getattr(sys, "orig_argv", ["python", *sys.argv])
    return stem(command[2] if command[1:2] == ["-m"] else sys.argv[0]) in LAUNCHERS


def watch_hand_over() -> None:
    """A package may be only a shim, which becomes a native program that nothing here can watch."""
    own_id = os.getpid()

    def before(*_: object) -> After | None:
        if os.getpid() != own_id:
            return None
        write("handed-over")
        # It returns only if it has failed.
        return lambda *_: write("loaded")

    around(os, "execv", before)
    around(os, "execve", before)


def start() -> None:
    watch_hand_over()
    for name, watch in WATCHERS.items():
        if name in sys.modules:
            quietly(watch, sys.modules[name])
    sys.meta_path.insert(0, ImportWatcher)
    remove_traces()
    write("loaded")


if not quietly(is_launcher):
    quietly(start)

# This file hides the system's own, if there is one. Python expects the ImportError where there is none.
sys.path[:] = [folder for folder in sys.path if folder != FOLDER]
sys.path_importer_cache.pop(FOLDER, None)
del sys.modules["sitecustomize"]
__import__("sitecustomize")
