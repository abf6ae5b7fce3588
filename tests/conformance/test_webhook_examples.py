"""The real server, given payloads that GitHub really sent."""

import hmac
import uuid

import httpx
import orjson
import pytest
import sqlalchemy as sa

from bot.store.jobs import jobs
from tests.conformance.packages import read_json, require_packages


@pytest.fixture(scope="module")
def examples():
    require_packages()
    events = read_json("@octokit/webhooks-examples/api.github.com/index.json")
    names = ("issues", "issue_comment")
    found = [(event["name"], payload) for event in events if event["name"] in names for payload in event["examples"]]
    assert len(found) == 38
    return found


@pytest.fixture
def deliver(server):
    def deliver(event, payload):
        body = orjson.dumps(payload)
        signature = hmac.new(server.github.app.webhook_secret.encode(), body, "sha256").hexdigest()
        headers = {
            "x-github-event": event,
            "x-github-delivery": str(uuid.uuid4()),
            "x-hub-signature-256": f"sha256={signature}",
        }
        answer = client.post(server.webhook_url, content=body, headers=headers)
        assert answer.status_code in (202, 204), f"{event}.{payload['action']}: {answer.text}"
        return answer.status_code

    with httpx.Client(trust_env=False) as client:
        yield deliver
    server.settle()
    with server.database.connect() as db:
        assert db.execute(sa.select(jobs.c.kind, jobs.c.error).where(jobs.c.state == "failed")).all() == []


def test_every_example_is_accepted_as_it_is(examples, deliver):
    assert {deliver(event, payload) for event, payload in examples} == {202, 204}


def test_every_example_is_handled_in_an_installed_repository(examples, deliver, server, github, new_repo, sam):
    """Most examples name no installation, which ends them at the door; so only their address is changed."""
    cases = []
    for event, payload in examples:
        repo = new_repo()
        with github.webhooks.held() as held:
            issue = sam.open_issue(repo, payload["issue"]["title"], payload["issue"]["body"])
            if payload["action"] == "opened":
                held.clear()
        repository = {**payload["repository"], "id": repo.id, "full_name": repo.full_name, "default_branch": "main"}
        cases.append(
            (event, {**payload, "installation": {"id": repo.installation.id}, "repository": repository}, issue)
        )
    server.settle()

    statuses = {(event, payload["action"]): deliver(event, payload) for event, payload, _ in cases}
    server.settle()

    assert statuses["issues", "opened"] == statuses["issues", "edited"] == statuses["issue_comment", "created"] == 202
    for event, payload, issue in cases:
        workflows = [name for name in issue.label_names if name.startswith("workflow:")]
        assert (len(issue.comments), len(workflows)) == (1, 1), f"{event}.{payload['action']}"
