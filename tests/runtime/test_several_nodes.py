import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from benchmarks.faults.postgresql import PostgreSQL
from bot.sandbox import Sandbox
from bot.sandbox.process import UNPACED, ServerProcess
from bot.store import buckets

TITLE = "Fix crash: error and exception on save"
PATIENCE = 120


class Nodes:
    def __init__(self, stack, folder):
        self.stack, self.folder, self.started = stack, folder, []
        self.postgresql, self.github = stack.enter_context(PostgreSQL()), stack.enter_context(Sandbox())
        self.github.limits.lift()
        self.repo = self.github.repository("acme/shop", files={".github/triagist.yml": "classifier: rules"})

    def start(self, count=1, **settings):
        settings = {**UNPACED, "DATABASE_URL": self.postgresql.url, "TAKEOVER_SECONDS": "15", **settings}
        new = [ServerProcess(self.github, self.folder / str(len(self.started) + n), settings) for n in range(count)]
        self.started += new
        with ThreadPoolExecutor() as at_once:
            return list(at_once.map(self.stack.enter_context, new))

    def open_issue(self, through):
        self.github.webhooks.url = through.webhook_url
        issue = self.github.user("sam").open_issue(self.repo, TITLE)
        self.github.webhooks.wait()
        return issue

    def wait_until(self, condition):
        return self.github.wait_until(condition, timeout=PATIENCE)


@pytest.fixture
def nodes(postgresql_programs, tmp_path):
    with ExitStack() as stack:
        yield (nodes := Nodes(stack, tmp_path))
        for node in nodes.started:
            print(node.log[-5000:])


def is_triaged(issue):
    return len(issue.comments) == 1 and issue.label_names == ["workflow:development"]


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "paused"])
def test_a_silent_nodes_work_is_taken_over_and_it_never_writes_again(nodes, fate):
    [first], struck = nodes.start(), threading.Event()

    def strike():
        first.process.send_signal(fate)
        struck.set()

    nodes.github.faults.add("POST", "/comments$", status=502, action=strike, times=1)
    issue = nodes.github.user("sam").open_issue(nodes.repo, TITLE)
    assert struck.wait(PATIENCE)
    [second] = nodes.start()
    nodes.wait_until(lambda: is_triaged(issue))
    second.settle()
    writes = len(nodes.github.writes)

    first.process.send_signal(signal.SIGCONT)

    assert first.process.wait(PATIENCE) != 0
    assert len(nodes.github.writes) == writes and "took over" in second.log


def test_nodes_that_start_together_share_the_write_budget_and_rate_limits(nodes):
    both, github = nodes.start(2, WRITES_PER_HOUR="50", TAKEOVER_SECONDS="60"), nodes.github
    for node in both * 5:
        nodes.open_issue(node)
    both[0].settle()
    assert 7 <= len(github.writes) <= 12  # The burst is 10, and one more comes every 90 seconds.

    limited = github.faults.add("GET", "/permission$", status=429, headers={"retry-after": "600"})
    github.user("sam").comment(nodes.repo.issues[0], "/classify research")

    def limits():
        with both[0].database.connect() as db:
            return buckets.limits_in_force(db)

    nodes.wait_until(limits)
    for node in both:
        node.stop()
    [later] = nodes.start()
    github.user("sam").comment(nodes.repo.issues[1], "/classify research")
    later.settle()
    assert limited.hits == 1


def test_reactions_are_still_polled_when_one_node_stops(nodes):
    both, github = nodes.start(2, POLL_SECONDS="0.2"), nodes.github
    issue, tara = nodes.open_issue(both[0]), github.member(nodes.repo, "tara", "triage")
    nodes.wait_until(lambda: is_triaged(issue))

    assert both[0].stop() == 0
    tara.react(issue.comments[0], "-1")

    nodes.wait_until(lambda: issue.label_names == ["workflow:unconfirmed"])


def test_a_lost_database_gives_503_and_work_goes_on_when_it_is_back(nodes):
    [node], github, crashed = nodes.start(TAKEOVER_SECONDS="30"), nodes.github, threading.Event()

    def crash():
        nodes.postgresql.crash()
        crashed.set()

    github.faults.add("POST", "/comments$", status=None, action=crash, after=True, times=1)
    under_way = nodes.open_issue(node)
    assert crashed.wait(PATIENCE)
    refused = nodes.open_issue(node)
    [delivery] = [
        each for each in github.webhooks.deliveries if each.action == "opened" and each.payload["issue"]["number"] == 2
    ]
    assert delivery.status_code == 503

    nodes.postgresql.start()

    def is_accepted():
        again = github.webhooks.redeliver(delivery)
        github.webhooks.wait()
        return again.status_code == 202

    nodes.wait_until(is_accepted)
    node.settle(timeout=PATIENCE)
    assert is_triaged(under_way) and is_triaged(refused)
    assert node.process.poll() is None
