"""What stands behind a published server in a sweep: a web service played from a table, or a real daemon."""

import itertools
import re
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from scratch import Json, Scratch, wait_for

KEY = "9f3c1a7be5d24c6088aa41f07d5b2e93"

# The sweep has a network of its own, so no other program takes one of these.
_ports = itertools.count(20000)


def unused_port() -> int:
    return next(_ports)


@contextmanager
def web_service(service: Json, port: int, refuses: bool) -> Iterator[list[str]]:
    """Answers by the first of `routes` that matches `METHOD PATH BODY`. Gives the requests that none matched."""
    unserved: list[str] = []

    def reply_to(request: str) -> tuple[int, str]:
        is_public = any(re.search(pattern, request) for pattern in service.get("public", []))
        if refuses and not is_public:
            return service.get("refusal-status", 401), service["refusal"]
        for pattern, body in service["routes"].items():
            if re.search(pattern, request):
                return 200, body
        unserved.append(request)
        return 404, '{"message": "Not found"}'

    class Handler(BaseHTTPRequestHandler):
        def respond(self) -> None:
            sent = self.rfile.read(int(self.headers["Content-Length"] or 0)).decode()
            status, body = reply_to(f"{self.command} {self.path.split('?')[0]} {sent}".strip())
            self.send_response(status)
            self.send_header("Content-Type", "application/json" if body[:1] in "[{" else "text/plain")
            self.send_header("Content-Length", str(len(body.encode())))
            for name, value in service.get("headers", {}).items():
                self.send_header(name, value)
            self.end_headers()
            if self.command != "HEAD":
                self.wfile.write(body.encode())

        do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = respond

        def log_message(self, *_: object) -> None:
            """Keeps the sweep's output to its results."""

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield unserved
        finally:
            server.shutdown()


@contextmanager
def daemon(script: str, home: Scratch, port: int) -> Iterator[None]:
    """Runs a shell script, which is to listen on the port in `$1`."""

    def listens() -> bool:
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    with home.started("sh", "-ec", script, "daemon", str(port)):
        wait_for("the daemon listens", listens, seconds=120)
        yield
