"""`symridge serve`."""

import os
import signal
import sys
from contextlib import suppress
from typing import Annotated
lazy import webbrowser
lazy from threading import Thread

from typer import Option

lazy from symridge.web.server import listening

DEFAULT_PORT = 8642
"""Always the same, because a browser keeps the draft for one address."""


def serve(
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, help="The port on 127.0.0.1; 0 is any free one.")
    ] = DEFAULT_PORT,
    browser: Annotated[
        bool, Option("--browser/--no-browser", help="From a terminal, open the page in a browser.")
    ] = True,
) -> None:
    """Open a page on this machine that checks, derives and solves as you type."""
    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, signal.default_int_handler)
    with suppress(KeyboardInterrupt), listening(port) as server:
        address = f"http://{server.host}:{server.port}/"
        print(f"symridge is at {address}\nPress Ctrl+C to stop.", flush=True)
        if browser and _has_desktop():
            Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.serve_forever()
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # A second Ctrl+C must not strand a worker.


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser in this terminal."""
    has_display = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))
    return sys.stdout.isatty() and (has_display or sys.platform in ("darwin", "win32"))
