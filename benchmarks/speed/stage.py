"""A sandbox with repositories in it, and loads of opened issues."""

import gc
import itertools
import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

import bot
from bot.config.place import CONFIG_PATH
from bot.config.repository import RepoConfig
from bot.sandbox import Sandbox
from bot.sandbox.model import Issue
from bot.sandbox.process import ServerProcess
from bot.sandbox.webhooks import Delivery

Texts = Sequence[tuple[str, str]]  # titles and bodies
Files = Mapping[str, str]

CALL_SECONDS = 0.05
CONNECTIONS = 100
SOURCE_FILES = 100
WAKING_SECONDS = 1  # for the timers that ran out while it was frozen


@dataclass(frozen=True)
class Opened:
    issue: Issue
    delivery: Delivery

    @property
    def is_handled(self) -> bool:
        return bool(self.issue.comments and self.issue.label_names)


@dataclass(frozen=True)
class Load:
    """What became of some opened issues. Times are seconds from when the sandbox began to send each webhook."""

    acknowledged: list[float]
    in_place: list[float]
    acknowledged_per_second: float
    handled_per_second: float
    calls_per_issue: float  # without the polls for reactions, which do not depend on it
    cpu_per_issue: float
    sandbox_cpu_per_issue: float
    issues: list[Issue]


class Stage:
    def __init__(self, github: Sandbox, texts: Texts, repositories: int, installations: int, files: Files) -> None:
        self.github, self._texts = github, itertools.cycle(texts)
        self.random = random.Random(0)
        self.servers: list[ServerProcess] = []
        self.peak_bytes = 0
        self.repositories = [github.repository(f"o{n % installations}/r{n}", files) for n in range(repositories)]
        for repository in self.repositories:
            self.maintainer = github.member(repository, "maya")
            for name in RepoConfig().labels.by_meaning.values():
                self.maintainer.create_label(repository, name, "1f883d")
        self._author, self._opened = github.user("sam"), 0
        github.faults.delay, github.webhooks.concurrency = CALL_SECONDS, CONNECTIONS

    def burst(self, count: int) -> Load:
        return self._measure(lambda: self.open_at_once(count))

    def stream(self, count: int, per_second: float) -> Load:
        return self._measure(lambda: self._open_at_random(count, per_second))

    def open_at_once(self, count: int) -> list[Opened]:
        """The payloads are made beforehand, so that making them takes nothing from the server."""
        with self.github.webhooks.held():
            return [self._open() for _ in range(count)]

    def _open_at_random(self, count: int, per_second: float) -> list[Opened]:
        opened, due = [], time.monotonic()
        for _ in range(count):
            due += self.random.expovariate(per_second)
            time.sleep(max(0, due - time.monotonic()))
            opened.append(self._open())
        return opened

    def _measure(self, load: Callable[[], list[Opened]]) -> Load:
        self.github.calls.clear()
        cpu, own_cpu = self.cpu_seconds(), time.process_time()
        gc.disable()  # A pause of ours would count against the server.
        try:
            opened = load()
            self.wait_for(opened)
        finally:
            gc.enable()
        cpu, own_cpu = self.cpu_seconds() - cpu, time.process_time() - own_cpu
        if refused := sum(not each.delivery.succeeded for each in opened):
            raise RuntimeError(f"{refused} deliveries were not acknowledged")
        sent = [each.delivery.time for each in opened]
        answered = [each.delivery.time + each.delivery.duration for each in opened]
        done = self.last_written([each.issue for each in opened], "comments", "labels")
        return Load(
            [end - start for start, end in zip(sent, answered, strict=True)],
            [end - start for start, end in zip(sent, done, strict=True)],
            len(opened) / (max(answered) - min(sent)),
            len(opened) / (max(done) - min(sent)),
            sum(call.route.startswith("/repos") for call in self.github.calls) / len(opened),
            cpu / len(opened),
            own_cpu / len(opened),
            [each.issue for each in opened],
        )

    def last_written(self, issues: Sequence[Issue], *what: str) -> list[float]:
        """When the last such POST to each issue took effect."""
        arrived = {call.path: call.time for call in self.github.calls if call.method == "POST"}
        return [max(arrived[f"{path_of(issue)}/{name}"] for name in what) + CALL_SECONDS for issue in issues]

    def wait_for(self, opened: Sequence[Opened], patience: float = 60) -> None:
        """Until each has its comment and label, and their echoes are answered."""
        for each in opened:
            deadline = time.monotonic() + patience
            while not each.is_handled:
                if time.monotonic() > deadline:
                    raise TimeoutError(f"Nothing came of {path_of(each.issue)}:\n{self.servers[0].log[-2000:]}")
                self.peak_bytes = max(self.peak_bytes, self.resident_bytes())
                time.sleep(0.05)
        self.github.webhooks.wait(patience)
        time.sleep(2 * CALL_SECONDS)

    def freeze(self) -> None:
        for server in self.servers:
            psutil.Process(server.process.pid).suspend()

    def thaw(self) -> None:
        for server in self.servers:
            psutil.Process(server.process.pid).resume()
        time.sleep(WAKING_SECONDS)

    def cpu_seconds(self) -> float:
        return sum(sum(psutil.Process(server.process.pid).cpu_times()[:2]) for server in self.servers)

    def resident_bytes(self) -> int:
        return max(int(psutil.Process(server.process.pid).memory_info().rss) for server in self.servers)

    def _open(self) -> Opened:
        self._opened += 1
        repository = self.repositories[self._opened % len(self.repositories)]
        deliveries = self.github.webhooks.deliveries
        known = len(deliveries)
        issue = self._author.open_issue(repository, *next(self._texts))
        return Opened(issue, next(each for each in deliveries[known:] if each.action == "opened"))


def path_of(issue: Issue) -> str:
    return f"/repos/{issue.repository.full_name}/issues/{issue.number}"


def with_code(config: str = "comments: always\n") -> Files:
    """A config, and some code for the server to index and to search for each issue."""
    root = Path(bot.__file__).parent
    paths = sorted(path for path in root.rglob("*.py") if path.stat().st_size)[:SOURCE_FILES]
    code = {path.relative_to(root).as_posix(): path.read_text(encoding="utf-8") for path in paths}
    return code | {CONFIG_PATH: config}
