import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

OFF_THE_NETWORK = [
    "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
    "--disable-component-update", "--disable-sync",
]  # fmt: skip


class Server:
    """`symridge serve`, as a user starts it."""

    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        self.address = process.stdout.readline().split()[-1]
        self.port = urlsplit(self.address).port

    def request(self, method, path, body=None, **headers):
        connection = HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            connection.request(method, path, body, {"Content-Type": "application/json", **headers})
            response = connection.getresponse()
            response.content = response.read()
            return response
        finally:
            connection.close()

    def post(self, task, **fields):
        return json.loads(self.request("POST", f"/api/{task}", json.dumps(fields)).content)


@pytest.fixture(scope="session")
def serving(tmp_path_factory):
    @contextmanager
    def started():
        folder = tmp_path_factory.mktemp("served")
        command = [sys.executable, "-m", "symridge", "serve", "--port", "0"]
        with subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
            start_new_session=True,
        ) as process:  # fmt: skip
            try:
                yield Server(process, folder)
            finally:
                process.terminate()

    return started


@pytest.fixture(scope="session")
def server(serving):
    with serving() as started:
        yield started


@pytest.fixture(scope="session")
def hopeless():
    """Within the limit on size, and far past that on time."""
    return "".join(rf"\[ (A + {k}B)^{{-1}} C = C (A + B)^{{-{k}}} \]" "\n" for k in range(2, 9000))


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="playwright is not installed")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not installed")
    playwright.expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=OFF_THE_NETWORK)


@pytest.fixture
def page(browser, server):
    """A script's error, a breach of the policy or a request to another site fails the test."""
    faults = []

    def note_request(request):
        if not request.url.startswith((server.address, "data:", "blob:")):
            faults.append(request.url)

    def note_message(message):
        if message.type == "error" and "422" not in message.text:
            faults.append(message.text)

    with browser.new_context(
        base_url=server.address, permissions=["clipboard-read", "clipboard-write"]
    ) as context:
        page = context.new_page()
        page.on("request", note_request)
        page.on("console", note_message)
        page.on("pageerror", lambda error: faults.append(error))
        yield page
    assert not faults
