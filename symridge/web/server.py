"""Listening on this machine alone, with workers that are warm before the first request."""

import errno
import os
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from symridge.errors import SymridgeError
from symridge.limits import MAX_REQUEST_SECONDS
from symridge.web.app import HOST, TASKS, create_app
from symridge.web.fields import Fields
from symridge.workers import Workers, can_fork

WORKERS = 4
"""One each for an answer and its two figures, and one to spare."""

_TABLE = {"table": "a,b,y\n1,0,1\n0,1,2\n1,1,4\n2,1,3", "lambda": "1"}
_REHEARSAL: list[tuple[str, dict[str, Any]]] = [
    ("check", {"text": r"Let $A$ be square. \[ (AB)^T = B^T A^T = A^T B^T \]"}),
    ("derive", {"detail": "brief"}),
    ("solve", _TABLE),
    ("path", _TABLE),
]


class _Handler(WSGIRequestHandler):
    timeout = MAX_REQUEST_SECONDS
    """For a client that stops sending."""
    disable_nagle_algorithm = True

    def log(self, type: str, message: str, *args: Any) -> None:
        """A line for each keystroke would bury the address."""


@contextmanager
def listening(port: int, seconds: float = MAX_REQUEST_SECONDS) -> Iterator[BaseWSGIServer]:
    """The server, ready for `serve_forever`. Port 0 is any that is free."""
    with _bound(port) as listener:
        if can_fork():
            _warm_up()  # Every worker inherits it, even one that replaces a stopped one.
        with Workers(WORKERS, _prepare) as workers:
            workers.submit(None, int).result()  # They start here, before any thread serves.
            app = create_app(workers, seconds)
            with make_server(
                HOST, port, app, threaded=True, request_handler=_Handler, fd=listener.fileno()
            ) as server:
                yield server


def _bound(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            cause = "is in use, perhaps by another symridge serve"
        else:
            cause = f"cannot be opened ({os.strerror(error.errno or 0).lower()})"
        raise SymridgeError(
            f"Port {port} {cause}. Choose another with --port, or any free one with --port 0."
        ) from None


@cache
def _warm_up() -> None:
    for name, sent in _REHEARSAL:
        with suppress(Exception):  # A fault is reported when its view meets it.
            TASKS[name](Fields(sent))


def _prepare() -> None:
    # A handler in Python would not run until a long call into C had returned.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    _warm_up()
