"""The real server against a GitHub that others wrote: Vercel Labs' `emulate`."""

import shutil
import socket
import subprocess
from contextlib import suppress

import httpx
import orjson
import pytest

from tests.conformance.packages import MODULES, require_packages, unavailable

NODE = 24
TOKEN = "octocat_token"


@pytest.fixture
def node():
    require_packages()
    path = shutil.which("node")
    if not path or int(subprocess.check_output([path, "--version"], text=True)[1:].split(".")[0]) < NODE:
        unavailable(f"emulate needs Node {NODE}")
    return path


@pytest.fixture
def emulated(node, start_server, tmp_path):
    """The server, and octocat's client. The server's sandbox only lends the App's keys."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    url = f"http://127.0.0.1:{port}"
    server = start_server(GITHUB_API_URL=url)
    app = server.github.app
    registration = {
        **{
            name: getattr(app, name)
            for name in ("slug", "name", "private_key", "permissions", "events", "webhook_secret")
        },
        "app_id": app.id,
        "webhook_url": server.webhook_url,
        "installations": [{"installation_id": 100, "account": "octocat", "repository_selection": "all"}],
    }
    repos = [{"owner": "octocat", "name": "shop", "auto_init": True}]
    seed = tmp_path / "seed.json"
    github = {"users": [{"login": "octocat"}], "repos": repos, "apps": [registration]}
    seed.write_bytes(orjson.dumps({"tokens": {TOKEN: {"login": "octocat", "scopes": ["repo"]}}, "github": github}))
    command = [node, MODULES / "emulate/dist/index.js", "start", "--service", "github", "--seed", seed]
    headers = {"authorization": f"Bearer {TOKEN}"}
    with (
        subprocess.Popen([*command, "--port", str(port), "--base-url", url], cwd=tmp_path) as process,
        httpx.Client(base_url=f"{url}/repos/octocat/shop", headers=headers, trust_env=False) as octocat,
    ):

        def is_listening():
            assert process.poll() is None, "the emulator stopped"
            with suppress(httpx.ConnectError):
                return octocat.get("issues").is_success

        try:
            server.github.wait_until(is_listening, timeout=60)
            yield server, octocat
        finally:
            process.kill()


def test_an_issue_gets_its_comment_and_label_and_a_command_changes_them(emulated):
    server, octocat = emulated

    def labels():
        return [label["name"] for label in octocat.get("issues/1").json()["labels"]]

    def our_comments():
        return [each["body"] for each in octocat.get("issues/1/comments").json() if each["user"]["type"] == "Bot"]

    octocat.post("issues", json={"title": "Fix crash on save", "body": "Saving throws an exception every time."})
    server.github.wait_until(lambda: labels() and our_comments())
    assert labels() == ["workflow:development"]

    octocat.post("issues/1/comments", json={"body": "/classify research"})
    server.github.wait_until(lambda: labels() == ["workflow:research"] and "octocat" in our_comments()[0])
    assert len(our_comments()) == 1
    assert server.github.calls == []
