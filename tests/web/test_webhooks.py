import hmac
import json
import uuid
from urllib.parse import urlencode

import httpx
import pytest


@pytest.fixture
def payload(github, repo, sam):
    with github.webhooks.held() as held:
        sam.open_issue(repo, "Fix crash", None)
        return held.pop().payload


@pytest.fixture
def post(server, github):
    def send(body, event="issues", secret=github.app.webhook_secret, **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        signed = {
            "X-GitHub-Event": event,
            "X-GitHub-Delivery": str(uuid.uuid4()),
            "X-Hub-Signature-256": "sha256=" + hmac.digest(secret.encode(), body, "sha256").hex(),
        }
        return httpx.post(server.webhook_url, content=body, headers=signed | headers, trust_env=False).status_code

    return send


def test_unknown_values_in_fields_that_we_do_not_use_are_fine(server, post, payload, repo):
    payload["issue"] |= {"author_association": "ASTRONAUT", "milestone": 7, "new": {"x": []}}

    assert post(payload) == 202
    server.settle()
    assert len(repo.issues[0].comments) == 1


def test_a_form_encoded_delivery(post, payload):
    form = urlencode({"payload": json.dumps(payload)}).encode()

    assert post(form, **{"Content-Type": "application/x-www-form-urlencoded"}) == 202


def test_a_bad_signature(post, payload):
    assert post(payload, secret="guess") == 401
    assert post(payload, **{"X-Hub-Signature-256": ""}) == 401


@pytest.mark.parametrize("body", [b"", b"{", b"\xff", b"[]", b"null", b'{"action": "opened"}', b"[" * 100_000])
def test_a_malformed_body(post, body):
    assert post(body) == 400


def test_an_oversized_body(post):
    assert post(b" " * (25 * 1024 * 1024 + 1)) == 413


def test_events_that_we_do_not_use(post, payload):
    assert post({"zen": "Hello"}, event="ping") == 204
    assert post(payload | {"action": "pinned"}) == 204
