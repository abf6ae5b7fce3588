import hmac
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from bot.sandbox import Sandbox
from tests.conformance.traffic import check_traffic


@pytest.fixture
def github():
    with Sandbox() as github:
        yield github
    check_traffic(github, refused_requests=False)


@pytest.fixture
def repo(github):
    return github.repository("acme/shop", {"README.md": "one\ntwo\nthree\nfour\n", "src/app.py": "print()\n"})


@pytest.fixture
def maya(github, repo):
    return github.member(repo, "maya", "admin")


@pytest.fixture
def issue(repo, maya):
    return maya.open_issue(repo, "Crash on save", "It crashes.")


@pytest.fixture
def connect(github):
    """Makes clients that carry a token and start at a path."""
    clients = []

    def connect(token=None, path="/repos/acme/shop"):
        headers = {"authorization": f"Bearer {token}"} if token else {}
        clients.append(httpx.Client(base_url=github.url + path, headers=headers, verify=False, trust_env=False))
        return clients[-1]

    yield connect
    for client in clients:
        client.close()


@pytest.fixture
def api(github, repo, connect):
    """The App's client for acme/shop."""
    return connect(github.installation_token(repo.installation))


@pytest.fixture
def app_api(github, connect):
    return connect(github.app_jwt(), "")


@pytest.fixture
def graphql(github, api):
    return lambda query, **variables: api.post(
        f"{github.url}/graphql", json={"query": query, "variables": variables}
    ).json()


@pytest.fixture
def received(github):
    """The headers and body of each webhook that reaches a real listener with a true signature."""
    received = []

    class Listener(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["content-length"]))
            signature = "sha256=" + hmac.new(github.app.webhook_secret.encode(), body, "sha256").hexdigest()
            if signed := self.headers["x-hub-signature-256"] == signature:
                received.append((self.headers, body))
            self.send_response_only(202 if signed else 401)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Listener) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        github.webhooks.url = f"http://127.0.0.1:{server.server_port}/"
        yield received
        server.shutdown()
