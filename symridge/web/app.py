"""The routes, and what they refuse. All work on what was typed is done in time-limited workers."""

import socket
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, wait
from select import select
from time import monotonic
from typing import Any

from flask import Flask, Response, abort, render_template, request, send_file
from werkzeug.exceptions import HTTPException

from symridge import document
from symridge.errors import LimitError, SymridgeError
from symridge.limits import MAX_REQUEST_BYTES, MAX_REQUEST_SECONDS
from symridge.ridge.course_file import preset_names
from symridge.web import checking, deriving, solving
from symridge.web.fields import Fields, Reply, in_page_terms
from symridge.workers import Workers, outcome

HOST = "127.0.0.1"

TASKS: dict[str, Callable[[Fields], Reply]] = {
    "check": checking.check,
    "fact": checking.fact,
    "derive": deriving.derive,
    "frames": deriving.frames,
    "solve": solving.solve,
    "exact": solving.exact,
    "geometry": solving.geometry,
    "path": solving.path,
}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}
_MIME_TYPES = {"js": "text/javascript", "css": "text/css", "svg": "image/svg+xml"}
"""Windows may list a script as text/plain, and a browser would then refuse to run it."""
_POLL_SECONDS = 0.1


def create_app(workers: Workers, seconds: float = MAX_REQUEST_SECONDS) -> Flask:
    app = Flask(__name__)
    # Flask compares the name in Host without its port, and answers 400 to any other.
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES)
    topics, notations = deriving.topics(), preset_names()

    def answer(task: Callable[..., Reply], *arguments: Any) -> Reply:
        """The seconds include the wait for a worker. A browser that hangs up stops its task."""
        future, deadline = workers.submit(None, task, *arguments), monotonic() + seconds
        try:
            while not wait([future], _POLL_SECONDS).done:
                if _has_hung_up(request.environ.get("werkzeug.socket")):
                    abort(408)
                if monotonic() > deadline:
                    raise LimitError(
                        f"This took more than {seconds:g} seconds, so the page gave up. "
                        "Try a smaller part, or the symridge command, which can take longer."
                    )
            return outcome(future)
        finally:
            future.cancel()

    @app.before_request
    def refuse_other_sites() -> None:
        if request.origin not in (None, f"http://{request.host}"):
            abort(403, "This server answers only its own page.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        if request.endpoint == "static" and response.status_code == 200:
            response.mimetype = _MIME_TYPES[request.path.rpartition(".")[2]]
        return response

    @app.get("/")
    def page() -> str:
        return render_template("page.html", topics=topics, notations=notations)

    @app.get("/document.css")
    def document_style() -> Response:
        return send_file(f"{document.__path__[0]}/page.css", "text/css")

    @app.post("/api/open")
    def open_file() -> Reply:
        return answer(checking.opened, request.args.get("name", "The file"), request.get_data())

    @app.post(f"/api/<any({', '.join(TASKS)}):name>")
    def run_task(name: str) -> Reply:
        try:
            sent = request.get_json()
        except RecursionError:
            sent = None
        if not isinstance(sent, dict):
            abort(400, "The request must be a JSON object.")
        return answer(TASKS[name], Fields(sent))

    @app.errorhandler(SymridgeError)
    def bad_input(error: SymridgeError) -> tuple[Reply, int]:
        return {"error": in_page_terms(str(error))}, 422

    @app.errorhandler(BrokenExecutor)
    def stopped(_: BrokenExecutor) -> tuple[Reply, int]:
        return {"error": "The server has stopped. Start symridge serve again."}, 503

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> tuple[Reply, int]:
        messages: dict[int | None, str] = {
            413: f"This is more than the {MAX_REQUEST_BYTES / 1e6:g} MB that the page takes at "
            "once. The symridge command reads larger files.",
            500: "symridge itself failed on this input. The terminal has the details.",
        }
        return {"error": messages.get(error.code, error.description)}, error.code or 500

    return app


def _has_hung_up(connection: socket.socket | None) -> bool:
    """The whole request has been read, so there is nothing more to read but its end."""
    if connection is None or not select([connection], [], [], 0)[0]:
        return False
    try:
        return not connection.recv(1, socket.MSG_PEEK)
    except OSError:
        return True
