"""People use Triagist while everything around it fails. In the end nothing may be lost, doubled or wrong.

python -m benchmarks.fault_run postgresql|sqlite [--events 5000] [--seed 1] [--quick] [--keep FOLDER]
"""

import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import click
import sqlalchemy as sa

from benchmarks.faults import oracle
from benchmarks.faults.mishaps import TIMEOUT_SECONDS, Cluster, spoil_api
from benchmarks.faults.postgresql import PostgreSQL
from benchmarks.faults.stories import Steps, Story, staffed_repository
from bot.sandbox import Sandbox
from bot.sandbox.process import UNPACED, ServerProcess
from bot.store.jobs import jobs
from bot.store.missed import missed

REPOSITORIES = 6
STORIES_A_SECOND = 5
EVENTS_A_STORY = 3.5  # a little under the mean
PATIENCE_SECONDS = 420  # with nothing moving on; above the longest wait between retries
LAST_POLLS_SECONDS = 45
QUICK = {"TAKEOVER_SECONDS": "10", "POLL_SECONDS": "1"}


@dataclass
class Result:
    problems: list[str]
    events: Counter[str]
    mishaps: Counter[str]
    figures: dict[str, object] = field(default_factory=dict)


class Run:
    def __init__(self, cluster: Cluster, events: int, seed: int, quick: bool) -> None:
        self.cluster, self.github, self.events, self.seed, self.quick = cluster, cluster.github, events, seed, quick
        self.random = Random(seed)
        self.repositories = [
            staffed_repository(self.github, f"owner{number // 2}/repo{number}", 2 if quick else 30)
            for number in range(REPOSITORIES)
        ]
        self.expected: list[oracle.Expected] = []
        self.waiting: dict[Steps, Callable[[], object]] = {}
        self.done: Counter[str] = Counter()
        self.mishaps = cluster.mishaps(kills=2 if quick else 10)
        self.stories = round(events / EVENTS_A_STORY)
        self.stories_a_mishap = self.stories / (len(self.mishaps) + 1)
        self.mishaps_begun = 0
        self.started_at = self.hurried_at = self.moved_at = self.checked_at = self.busy_at = time.monotonic()

    def play(self) -> list[str]:
        with ThreadPoolExecutor(1) as background:
            trouble: Future[None] = background.submit(self.cluster.supervise)
            while time.monotonic() < self.moved_at + PATIENCE_SECONDS:
                time.sleep(0.05)
                if trouble.done():
                    trouble.result()
                    trouble = background.submit(self._next_mishap())
                self.cluster.balance()
                if not self.cluster.is_out():
                    self._start_story()
                    self._advance_stories()
                if self.quick and time.monotonic() > self.hurried_at + 3:
                    self._hurry()
                if not self.mishaps and not self._needs_story() and self._has_come_to_rest():
                    unfinished = []
                    break
            else:
                unfinished = self._unfinished()
        return [*self._wrong(), *unfinished, *(["people are still waiting"] if self.waiting else [])]

    def _has_come_to_rest(self) -> bool:
        now = time.monotonic()
        if now < self.checked_at + 2:
            return False
        self.checked_at = now
        if self._unfinished():
            self.busy_at = now
            return False
        return now > max(self.busy_at, self.moved_at) + LAST_POLLS_SECONDS or not (self.waiting or self._wrong())

    def _next_mishap(self) -> Callable[[], None]:
        if self.mishaps and len(self.expected) >= (self.mishaps_begun + 1) * self.stories_a_mishap:
            self.mishaps_begun += 1
            return self.mishaps.pop(0)
        return self.cluster.supervise

    def _needs_story(self) -> bool:
        return len(self.expected) < self.stories or (not self.waiting and self.done.total() < self.events)

    def _start_story(self) -> None:
        """Stories run at most one mishap ahead, so that each of those meets work under way."""
        is_ahead = self.mishaps and len(self.expected) >= (self.mishaps_begun + 1) * self.stories_a_mishap
        if self._needs_story() and not is_ahead and time.monotonic() > self.started_at + 1 / STORIES_A_SECOND:
            random = Random(f"{self.seed}-{len(self.expected)}")
            story = Story(self.github, random.choice(self.repositories), random, self.done)
            self.expected.append(story.expected)
            self.waiting[story.steps()] = lambda: True
            self.started_at = time.monotonic()
            if self.random.random() < 0.2:  # Someone presses "Redeliver".
                self.github.webhooks.redeliver(self.random.choice(self.github.webhooks.deliveries))

    def _advance_stories(self) -> None:
        for steps, condition in list(self.waiting.items()):
            while condition():
                self.moved_at = time.monotonic()
                if (following := next(steps, None)) is None:
                    del self.waiting[steps]
                    break
                self.waiting[steps] = condition = following

    def _hurry(self) -> None:
        """Skip the minutes between searches for missed deliveries, and the longer waits between retries."""
        now, self.hurried_at = time.time(), time.monotonic()
        is_slow = (jobs.c.id == "recover_deliveries") | (jobs.c.failures > 0)
        waiting = jobs.update().where(jobs.c.state == "open", jobs.c.due_at > now, is_slow)
        with suppress(sa.exc.DBAPIError), self.cluster.database.begin() as db:
            if db.dialect.name == "sqlite":
                db.exec_driver_sql("PRAGMA busy_timeout=200")  # A paused server may hold the lock.
            db.execute(waiting.values(due_at=now, wake_at=now))
            db.execute(missed.update().values(due_at=0, attempts=0))

    def _wrong(self) -> list[str]:
        return [problem for repository in self.repositories for problem in oracle.problems(repository, self.expected)]

    def _unfinished(self) -> list[str]:
        """The end state counts only once nothing is left that could still change it."""
        deliveries = [each for each in list(self.github.webhooks.deliveries) if _matters(each.event, each.action)]
        is_soon = (jobs.c.failures > 0) | (jobs.c.due_at < time.time() + 30)
        query = sa.select(jobs).where(jobs.c.state != "done", jobs.c.installation_id.is_not(None), is_soon)
        with self.cluster.database.connect() as db:
            arrived = {*db.scalars(sa.select(jobs.c.id)), *(each.guid for each in deliveries if each.succeeded)}
            left = [f"{row.state} job {row.id}: {row.error}" for row in db.execute(query)]
        return left + [f"delivery {each.event}.{each.action}" for each in deliveries if each.guid not in arrived]

    def figures(self) -> dict[str, object]:
        calls, deliveries, repositories = self.github.calls, self.github.webhooks.deliveries, self.repositories
        issues = [issue for repository in repositories for issue in repository.issues]
        return {
            "API calls": len(calls),
            "API faults": sum(call.injected for call in calls),
            "deliveries": len(deliveries),
            "failed deliveries": sum(not each.succeeded for each in deliveries),
            "comments": sum(len(oracle.bot_comments(issue)) for issue in issues),
            "issues created": len(issues) - len(self.expected),
            "tasks": sum(len(oracle.task_files(repository)) for repository in repositories),
            "pull requests": sum(len(repository.pulls) for repository in repositories),
            "seconds to take over": self.cluster.takeover_seconds,
        }


def _matters(event: str, action: str | None) -> bool:
    return event in ("issues", "issue_comment", "push") or (event, action) == ("pull_request", "closed")


def fault_run(database: str, folder: Path, events: int, seed: int, quick: bool) -> Result:
    with ExitStack() as stack:
        postgresql = stack.enter_context(PostgreSQL()) if database == "postgresql" else None
        github = stack.enter_context(Sandbox())
        github.limits.lift()
        environment = {**UNPACED, "GITHUB_TIMEOUT_SECONDS": str(TIMEOUT_SECONDS), "INDEX_DELAY_SECONDS": "3600"}
        environment |= (QUICK if quick else {}) | ({"DATABASE_URL": postgresql.url} if postgresql else {})
        servers = [ServerProcess(github, folder / f"node{n}", environment) for n in range(2 if postgresql else 1)]
        with ThreadPoolExecutor() as side_by_side:
            list(side_by_side.map(stack.enter_context, servers))
        spoil_api(github, seed)
        run, started = Run(Cluster(servers, postgresql, seed), events, seed, quick), time.monotonic()
        problems = run.play()
        seconds = {"seconds": round(time.monotonic() - started)}
        return Result(problems, run.done, run.cluster.happened, run.figures() | seconds)


@click.command(help=__doc__)
@click.argument("database", type=click.Choice(["postgresql", "sqlite"]))
@click.option("--events", default=5000)
@click.option("--seed", default=1)
@click.option("--quick", is_flag=True, help="Fewer kills, and shorter timers than the defaults.")
@click.option("--keep", type=click.Path(path_type=Path), help="A new folder in which to keep the servers' logs.")
def main(database: str, events: int, seed: int, quick: bool, keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        result = fault_run(database, keep.resolve() if keep else Path(scratch), events, seed, quick)
    for name, value in {"events": result.events.total(), **result.events, **result.mishaps, **result.figures}.items():
        print(f"{name}: {value}")
    print(*result.problems, f"{len(result.problems)} problems", sep="\n")
    sys.exit(bool(result.problems))


if __name__ == "__main__":
    main()
