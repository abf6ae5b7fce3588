import asyncio
import resource
import threading
import time
from types import SimpleNamespace

import pytest
import sqlalchemy as sa

from bot.github import app
from bot.github.connection import Connection
from bot.store import jobs

TITLE = "Fix crash: error and exception on save"
RULES = {".github/triagist.yml": "classifier: rules"}


@pytest.fixture
def repo(new_repo):
    return new_repo(files=RULES)


def is_triaged(issue):
    return len(issue.comments) == 1 and issue.label_names == ["workflow:development"]


def open_jobs(server, *columns):
    query = sa.select(*columns).where(jobs.jobs.c.state == "open", jobs.jobs.c.installation_id.is_not(None))
    with server.database.connect() as db:
        return db.execute(query).all()


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="limits another process's files")
def test_a_full_disk_gives_503_and_work_goes_on_when_there_is_room(start_server, tmp_path):
    address = f"sqlite:///{tmp_path}/full.db"
    server, is_full = start_server(DATABASE_URL=address), threading.Event()
    github, pid = server.github, server.process.pid
    repo, sam = github.repository("acme/shop", files=RULES), github.user("sam")
    room = resource.prlimit(pid, resource.RLIMIT_FSIZE)

    def fill():
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (1, room[1]))
        is_full.set()

    github.faults.add("POST", "/comments$", status=None, action=fill, after=True, times=1)
    under_way = sam.open_issue(repo, TITLE)
    assert is_full.wait(60)
    with github.webhooks.held() as held:
        refused = sam.open_issue(repo, TITLE)
    [delivery] = [each for each in held if each.action == "opened"]
    github.webhooks.wait()
    assert delivery.status_code == 503
    time.sleep(3)  # for the lane under way to end unrecorded

    resource.prlimit(pid, resource.RLIMIT_FSIZE, room)
    github.webhooks.redeliver(delivery)
    server.settle(timeout=120)

    assert is_triaged(under_way) and is_triaged(refused)


def test_a_comment_that_lands_after_we_gave_up_on_it_is_not_sent_again(start_server):
    server = start_server(GITHUB_TIMEOUT_SECONDS="2")
    github = server.github
    github.faults.add("POST", "/comments$", status=None, hang=5, times=1)
    issue = github.user("sam").open_issue(github.repository("acme/shop", files=RULES), TITLE)
    server.settle()

    assert is_triaged(issue)
    assert len([call for call in github.writes if call.path.endswith("/comments")]) == 1


def test_a_twin_that_lands_after_we_sent_again_is_removed(server, github, repo, sam, run_now):
    github.faults.add("POST", "/comments$", status=502, times=1)
    issue = sam.open_issue(repo, TITLE)
    server.settle()
    [ours] = issue.comments
    github.bot("triagist").comment(issue, ours.body)
    theirs = sam.comment(issue, ours.body)

    run_now(server, "remove-twins")

    assert issue.comments == [ours, theirs]


def test_a_suspension_that_meets_a_live_token_loses_nothing(server, github, repo, sam):
    sam.open_issue(repo, TITLE)
    server.settle()
    with github.webhooks.held():
        issue = sam.open_issue(repo, TITLE)
        github.suspend(repo.installation)
    server.settle()
    github.unsuspend(repo.installation)
    server.settle(within=3)

    github.wait_until(lambda: is_triaged(issue))


@pytest.mark.parametrize(("status", "message"), [(401, "Bad JSON web token"), (404, "Integration not found")])
def test_events_wait_while_the_apps_credentials_are_refused(server, github, repo, sam, status, message):
    github.faults.add("POST", "/access_tokens$", status=status, message=message)
    issue = sam.open_issue(repo, TITLE)
    github.wait_until(lambda: (3,) in open_jobs(server, jobs.jobs.c.failures), timeout=60)
    github.faults.clear()
    server.settle()

    assert is_triaged(issue)


def test_a_clock_that_is_an_hour_ahead_does_not_lock_the_app_out(start_server, monkeypatch):
    github = start_server().github
    monkeypatch.setattr(app, "time", SimpleNamespace(time=lambda: time.time() + 3600))

    async def login():
        connection = Connection(github.url)
        try:
            return await app.GitHubApp(connection, str(github.app.id), github.app.private_key).login()
        finally:
            await connection.close()

    assert asyncio.run(login()) == github.app.bot.login


def test_a_command_whose_follow_up_fails_for_good_is_told_once(server, github, repo, sam):
    issue = sam.open_issue(repo, TITLE)
    server.settle()
    github.faults.add("POST", "/comments$", status=422, message="No such thing", times=1)
    sam.comment(issue, "/extract-issues\n- Add a search box to the dashboard")
    server.settle()

    assert [comment.body for comment in issue.comments if "That command failed" in comment.body] == [
        issue.comments[-1].body
    ]


def test_a_retry_lets_no_command_of_a_flood_through(server, github, repo, sam):
    issue = sam.open_issue(repo, TITLE)
    for _ in range(10):
        sam.comment(issue, "/classify research")
    server.settle()
    github.faults.add("POST", "/comments$", status=502, times=1)
    sam.comment(issue, "/classify migration")
    server.settle()

    assert issue.label_names == ["workflow:research"]


def test_a_job_from_a_newer_release_waits_for_a_node_that_knows_it(server, github, repo):
    with server.database.begin() as db:
        jobs.add(db, jobs.follow_up("newer", repo.installation.id, repo.id))

    github.wait_until(lambda: open_jobs(server, jobs.jobs.c.runs, jobs.jobs.c.failures) == [(1, 0)])


def test_a_backlog_returns_no_faster_than_it_may_write_and_a_decision_goes_first(start_server):
    server = start_server(WRITES_PER_MINUTE="24", WRITES_PER_HOUR="1000000")  # a burst of 6, then one in 3.3 s
    github = server.github
    repo, sam = github.repository("acme/shop", files=RULES), github.user("sam")
    tara = github.member(repo, "tara", "triage")
    issues = [sam.open_issue(repo, TITLE) for _ in range(60)]
    server.settle()
    turns = sorted(due for kind, due in open_jobs(server, jobs.jobs.c.kind, jobs.jobs.c.due_at) if kind == "settle")
    assert len(turns) > 40 and turns[-1] - turns[0] > 100

    tara.comment(issues[-1], "/classify research")
    github.wait_until(lambda: issues[-1].label_names == ["workflow:research"], timeout=60)

    labelled = sum(bool(issue.label_names) for issue in issues)
    assert sum(len(issue.comments) for issue in issues[:-1]) <= labelled < 40
