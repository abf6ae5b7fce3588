"""The same loads, for Triagist and for each peer."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.peer import ProbotProcess
from benchmarks.speed.stage import Files, Load, Stage, Texts, with_code
from bot.config.repository import Labels
from bot.sandbox import Sandbox
from bot.sandbox.model import Issue
from bot.sandbox.process import UNPACED, ServerProcess

PER_SECOND = 20
WARMING_BURSTS = 3
PLAIN = "routing: false\nfeatures: {duplicates: false, repository_context: false}\n"


@dataclass(frozen=True)
class Size:
    installations: int  # each with one repository
    stream: int
    burst: int
    bursts: int
    reactions: int


FULL = Size(installations=40, stream=600, burst=1000, bursts=5, reactions=40)
QUICK = Size(installations=3, stream=12, burst=30, bursts=1, reactions=3)


@dataclass
class Result:
    stream: Load | None = None
    reactions: list[float] = field(default_factory=list)
    bursts: list[Load] = field(default_factory=list)
    peak_bytes: int = 0
    lost: tuple[int, int] | None = None  # of how many that were acknowledged


Ready = tuple[Stage, Result]  # warm, after the stream and before the bursts


@contextmanager
def staged(texts: Texts, repositories: int, installations: int, files: Files) -> Iterator[tuple[Stage, Path]]:
    with Sandbox(record=False) as github, TemporaryDirectory(prefix="triagist-bench-") as folder:
        yield Stage(github, texts, repositories, installations, files), Path(folder)


@contextmanager
def serving(stage: Stage, folder: Path, settings: dict[str, str], nodes: int = 1) -> Iterator[None]:
    """Once they have met every repository. The nodes share a folder, so that none builds a code index under load."""
    with ExitStack() as stack:
        stage.servers = [stack.enter_context(ServerProcess(stage.github, folder, settings)) for _ in range(nodes)]
        stage.github.webhooks.other_urls = [server.webhook_url for server in stage.servers[:-1]]
        stage.burst(len(stage.repositories))
        stage.servers[0].settle(within=5, timeout=600)
        yield
        for server in stage.servers:
            server.stop()


def in_turns(size: Size, *contenders: AbstractContextManager[Ready]) -> list[Result]:
    """A shared machine's speed drifts, so they take turns at the bursts, each with the others' processes frozen."""
    with ExitStack() as stack:
        ready = []
        for contender in contenders:
            ready.append(stack.enter_context(contender))
            ready[-1][0].freeze()
            stack.callback(ready[-1][0].thaw)
        for stage, result in ready * size.bursts:
            stage.thaw()
            stage.burst(size.burst // 2)  # After a pause, Node compiles anew and all have lost their connections.
            result.bursts.append(stage.burst(size.burst))
            stage.freeze()
        for stage, result in ready:
            stage.thaw()
            result.peak_bytes, result.lost = stage.peak_bytes, _kill(stage, size.burst // 3)
            stage.freeze()
        return [result for _, result in ready]


def alone(size: Size, contender: AbstractContextManager[Ready]) -> Result:
    with contender as (stage, result):
        result.bursts = [stage.burst(size.burst) for _ in range(size.bursts)]
        result.peak_bytes = stage.peak_bytes
        return result


@contextmanager
def triagist(texts: Texts, size: Size, nodes: int = 1, database: str | None = None) -> Iterator[Ready]:
    """The stream runs with default pacing and GitHub's limits. No burst would fit within those."""
    settings = {"INDEX_DELAY_SECONDS": "0"} | ({"DATABASE_URL": database} if database else {})
    with staged(texts, size.installations, size.installations, with_code()) as (stage, folder):
        with serving(stage, folder, settings, nodes):
            stage.github.wait_until(lambda: len(list(folder.glob("data/indexes/*.index"))) == size.installations, 600)
            stage.burst(size.installations)
            stream = stage.stream(size.stream, PER_SECOND)
            result = Result(stream, _react(stage, stream.issues, size.reactions))
        stage.github.limits.lift()
        with serving(stage, folder, settings | UNPACED, nodes):
            yield stage, result


@contextmanager
def plain_triagist(texts: Texts, size: Size) -> Iterator[Ready]:
    """With only the features that the peer has."""
    with staged(texts, size.installations, size.installations, with_code(PLAIN)) as (stage, folder):
        stage.github.limits.lift()
        with serving(stage, folder, UNPACED):
            yield stage, Result()


@contextmanager
def probot(texts: Texts, size: Size, script: str) -> Iterator[Ready]:
    with staged(texts, size.installations, size.installations, with_code()) as (stage, folder):
        stage.github.limits.lift()
        with ProbotProcess(stage.github, folder, script) as server:
            stage.servers = [server]
            for _ in range(WARMING_BURSTS):  # Node compiles what runs often.
                stage.burst(size.burst)
            yield stage, Result(stage.stream(size.stream, PER_SECOND))


def time_command(texts: Texts, runs: int = 11) -> list[float]:
    seconds = []
    for title, body in texts[:runs]:
        started = time.perf_counter()
        command = [sys.executable, "-m", "bot", "classify", "--", f"{title}\n\n{body}"]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        seconds.append(time.perf_counter() - started)
    return seconds


def _react(stage: Stage, issues: list[Issue], count: int) -> list[float]:
    """Seconds from a maintainer's reaction, at a random moment, to the label that it asks for."""
    labels, chosen = Labels(), stage.random.sample(issues, count)
    wanted, reacted = {}, []
    for issue in chosen:
        time.sleep(stage.random.uniform(0, 0.4))
        is_asking = labels.unconfirmed in issue.label_names
        content, wanted[issue] = ("rocket", labels.performance) if is_asking else ("-1", labels.unconfirmed)
        reacted.append(time.monotonic())
        stage.maintainer.react(issue.comments[0], content)
    stage.github.wait_until(lambda: all(label in issue.label_names for issue, label in wanted.items()), 120)
    return [end - start for start, end in zip(reacted, stage.last_written(chosen, "labels"), strict=True)]


def _kill(stage: Stage, count: int) -> tuple[int, int]:
    """kill -9 when half of a burst is acknowledged. Of those, how many never get their comment and label?"""
    [server], opened = stage.servers, stage.open_at_once(count)
    stage.github.wait_until(lambda: sum(each.delivery.succeeded for each in opened) >= count / 2, 60)
    server.kill()
    stage.github.webhooks.wait()
    acknowledged = [each for each in opened if each.delivery.succeeded]
    server.start()
    with suppress(TimeoutError):
        stage.wait_for(acknowledged, patience=30)
    return sum(not each.is_handled for each in acknowledged), len(acknowledged)
