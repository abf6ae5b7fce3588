import time

import pytest
import sqlalchemy as sa

from bot.store.watches import watches

UNSURE = "Search is slow on large shops"


@pytest.fixture
def repo(new_repo):
    return new_repo("classifier: rules")


def seconds_left(server):
    with server.database.connect() as db:
        return [until - time.time() for until in db.scalars(sa.select(watches.c.until))]


def test_the_oldest_of_many_proposals_is_still_polled_in_batches_of_100(server, github, repo, sam, tara):
    github.webhooks.concurrency = 10
    issues = [sam.open_issue(repo, UNSURE) for _ in range(210)]
    server.settle()

    tara.react(issues[0].comments[0], "+1")
    github.wait_until(lambda: issues[0].label_names == ["workflow:performance"])

    variables = [call.json["variables"] for call in list(github.calls) if call.path.endswith("/graphql")]
    assert max(len(each.get("ids", ())) for each in variables) == 100


def test_watching_ends_on_closing_and_resumes_on_reopening(server, repo, sam):
    issue = sam.open_issue(repo, UNSURE)
    sam.close(issue)
    server.settle()
    assert seconds_left(server) == []

    sam.reopen(issue)
    server.settle()
    assert seconds_left(server) == [pytest.approx(30 * 24 * 3600, abs=600)]


def test_watching_ends_soon_after_someone_with_write_access_decides(server, repo, sam, maya):
    maya.comment(sam.open_issue(repo, UNSURE), "/classify research")
    server.settle()

    [left] = seconds_left(server)
    assert 0 < left <= 300


def test_an_idle_proposal_points_to_the_commands(server, github, repo, sam):
    issue = sam.open_issue(repo, UNSURE)
    server.settle()
    with server.database.begin() as db:
        db.execute(watches.update().values(until=0))

    github.wait_until(lambda: "`/classify <type>`" in issue.comments[0].body)
    server.settle()
    assert "React" not in issue.comments[0].body
    assert seconds_left(server) == []
