import base64
import io
import json
import os
import signal
import socket
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from symridge.errors import SymridgeError
from symridge.limits import MAX_REQUEST_BYTES
from symridge.ridge.problem import Ridge
from symridge.web.app import create_app
from symridge.web.server import listening
from symridge.workers import Workers

TRUE = r"\[ (AB)^T = B^T A^T \]"
MARKUP = "<img src=x onerror=alert(1)>"


def verdicts(reply):
    return [step["verdict"] for step in reply["steps"]]


@pytest.mark.parametrize("path", ["/", "/static/main.js", "/document.css"])
def test_a_foreign_host_is_refused(server, path):
    assert server.request("GET", path, Host="elsewhere.invalid").status == 400
    assert server.request("GET", path, Host="localhost.invalid").status == 400
    response = server.request("GET", path, Host=f"localhost:{server.port}")
    assert response.status == 200
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("origin", ["http://elsewhere.invalid", "null", "http://127.0.0.1"])
def test_a_foreign_origin_is_refused(server, origin):
    for path in "/api/check", "/api/open":
        assert server.request("POST", path, "{}", Origin=origin).status == 403
        assert server.request("POST", path, "{}", Origin=server.address[:-1]).status == 200


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("{", 400),
        ("[1]", 400),
        ("[" * 100_000, 400),
        ('{"text": 3}', 422),
        ('{"facts": [3]}', 422),
        ('{"facts": ["W is lovely"]}', 422),
        (json.dumps({"text": "x" * MAX_REQUEST_BYTES}), 413),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_one_message(server, body, status):
    response = server.request("POST", "/api/check", body)
    assert response.status == status
    assert json.loads(response.content)["error"]


def test_no_file_is_read_that_a_text_names(server):
    (server.folder / "notes.tex").write_text(r"\[ Q = Q + 4711 \]")
    (server.folder / "macros.sty").write_text(r"\newcommand{\secret}{4711}")
    (server.folder / "points.csv").write_text("x,y\n1,4711\n2,4711\n")
    (server.folder / "course.toml").write_text("format = 4711")
    replies = [
        server.post("check", text=text)
        for notes in ("notes.tex", server.folder / "notes.tex")
        for text in (str(notes), rf"\input{{{notes}}}", r"\usepackage{macros} $\secret = 1$")
    ]
    assert replies[0] == server.post("check", text="absent.tex")
    replies += [server.post("solve", table=str(server.folder / "points.csv"))]
    replies += [server.post("derive", notation="course.toml")]
    assert "4711" not in str(replies).replace(str(server.folder), "")
    assert "error" in replies[-1]
    assert "error" in replies[-2]


def test_typed_text_stays_text(server):
    table = f"{MARKUP},y\n1,2\n2,5\n4,6"
    replies = [
        server.post("check", text=rf"\[ x + \text{{{MARKUP}}} = {MARKUP} \] \input{{{MARKUP}}}"),
        server.post("solve", table=table, **{"lambda": "1"}),
    ]
    for reply in replies:
        assert "&lt;img" in str(reply)
        assert "<img" not in str(reply)


@pytest.mark.parametrize(
    "table",
    [
        "x,y\n0.5,2\n1,5.25\n2,6",
        "x\ty\r\n0,5\t2\r\n1\t5,25\r\n2\t6\r\n",
        "\ufeffMeasurements\n\nx;y\n0,5;2\n1;5,25\n2;6\n;\n",
    ],
)
def test_a_pasted_table_is_read_as_a_file_is(server, table):
    # Sxx = 7/6 and Sxy = 67/24, and the slope is Sxy/(Sxx + λ).
    assert "67/52" in server.post("solve", table=table, **{"lambda": "1"})["latex"]


def test_the_answer_to_a_budget_has_the_value_of_its_multiplier(server):
    table = "a,b,y\n1,6,3\n2,5,5\n3,7,9\n4,6,9\n5,8,14\n6,7,15"
    multiplier = Ridge.from_table(io.StringIO(table), budget=2).solve().multiplier.decimal(10)
    assert f">{multiplier}<" in server.post("solve", table=table, budget="2")["answer"]


def test_a_message_names_the_control_and_not_the_option(server):
    message = server.post("solve", table="x\ty\n1,234\t2\n2,345\t5")["error"]
    assert "“Decimal mark: comma”" in message
    assert "--" not in message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_opened_file_is_decoded(server, encoding):
    response = server.request("POST", "/api/open?name=a.tex", "Größe\r\n$x$".encode(encoding))
    assert json.loads(response.content) == {"text": "Größe\n$x$"}


def test_an_opened_notebook_gives_its_prose_and_a_pdf_is_refused(server):
    cells = [{"cell_type": "code", "source": "x = 1"}, {"cell_type": "markdown", "source": TRUE}]
    notebook = server.request("POST", "/api/open?name=a.ipynb", json.dumps({"cells": cells}))
    assert json.loads(notebook.content) == {"text": TRUE}
    assert b"not a text file" in server.request("POST", "/api/open?name=a", b"%PDF-1.5").content


def test_frames_with_their_figures_compile(server, compile_latex, tmp_path):
    reply = server.post("frames", what="kkt", detail="brief", figures=True)
    zipfile.ZipFile(io.BytesIO(base64.b64decode(reply["base64"]))).extractall(tmp_path)
    source = (tmp_path / "deck.tex").read_text(encoding="utf-8")
    assert r"\includegraphics" in source
    assert r"\includegraphics" in (tmp_path / "frames.tex").read_text(encoding="utf-8")
    compile_latex(source)


def test_hopeless_work_is_stopped_and_holds_up_no_other(hopeless):
    def post(client, text, **environ):
        return client.post("/api/check", json={"text": text}, environ_overrides=environ)

    with Workers(1) as workers:
        patient, hasty = (create_app(workers, seconds).test_client() for seconds in (60, 0.5))
        assert verdicts(post(patient, TRUE).json) == ["proved"]
        assert "more than 0.5 seconds" in post(hasty, hopeless).json["error"]
        assert verdicts(post(patient, TRUE).json) == ["proved"]

        ours, theirs = socket.socketpair()
        with ours:
            theirs.close()
            assert post(patient, hopeless, **{"werkzeug.socket": ours}).status_code == 408
        assert verdicts(post(patient, TRUE).json) == ["proved"]


def test_a_port_in_use_gets_a_message(server):
    with (
        pytest.raises(SymridgeError, match=f"Port {server.port} is in use.*--port"),
        listening(server.port),
    ):
        pass


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_it_listens_on_this_machine_alone_and_ends_cleanly_even_when_busy(serving, hopeless):
    with serving() as server, ThreadPoolExecutor() as thread:
        sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
        own = [s[1] for s in sockets if s[1].endswith(f":{server.port:04X}") and s[3] == "0A"]
        assert own == [f"0100007F:{server.port:04X}"]
        busy = thread.submit(server.post, "check", text=hopeless)
        time.sleep(0.3)
        assert verdicts(server.post("check", text=TRUE)) == ["proved"]
        assert not busy.done()

        os.killpg(server.process.pid, signal.SIGINT)
        assert server.process.communicate(timeout=30)[0].strip() in ("", "Press Ctrl+C to stop.")
        assert server.process.returncode == 0
        with pytest.raises(ProcessLookupError):
            os.killpg(server.process.pid, 0)
