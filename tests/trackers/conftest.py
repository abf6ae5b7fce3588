import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Site(ThreadingHTTPServer):
    """A tracker on loopback. It answers 404 for any path that it was not given."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answers, self.requests = {}, []
        self.released = threading.Event()

    def serve(self, path, body="", status=200, hang=False, **headers):
        kind = "text/html; charset=utf-8" if isinstance(body, str) else "application/json"
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.answers[path] = status, {"content-type": kind, **headers}, data, hang

    def jira_issue(self, key, summary, *, at="", now=None, **fields):
        self.serve(f"{at}/rest/api/2/issue/{key}", {"key": now or key, "fields": {"summary": summary, **fields}})

    def handle_error(self, request, client_address):
        """The client hangs up on answers that are too long or too slow."""


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.path, self.headers))
        status, headers, data, hang = self.server.answers.get(self.path.partition("?")[0], (404, {}, b"", False))
        if hang:
            self.server.released.wait()
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


def _site():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        site.released.set()
        site.shutdown()


@pytest.fixture
def tracker():
    yield from _site()


@pytest.fixture
def bystander():
    """A second site, which nothing may reach."""
    for site in _site():
        yield site
        assert site.requests == []
