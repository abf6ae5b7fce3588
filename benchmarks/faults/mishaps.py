"""The servers, and everything that goes wrong around them."""

import math
import signal
import time
from collections import Counter
from collections.abc import Callable, Sequence
from random import Random

import sqlalchemy as sa

from benchmarks.faults.postgresql import PostgreSQL
from bot.sandbox import Sandbox
from bot.sandbox.process import ServerProcess
from bot.store.nodes import nodes

TIMEOUT_SECONDS = 5


def spoil_api(github: Sandbox, seed: int) -> None:
    """One call in ten fails, four in ten of those after taking effect."""
    add, late = github.faults.add, TIMEOUT_SECONDS + 2
    github.faults.random.seed(seed)
    github.faults.delay = 0.02
    add("POST", r"/(comments|issues)$", status=None, hang=late, rate=0.01)  # It lands after we have given up.
    add(status=502, rate=0.035)
    add(status=502, after=True, rate=0.04)
    add(status=503, rate=0.015)
    add(status=504, after=True, hang=late, rate=0.005)
    add(status=401, message="Bad credentials", rate=0.007)
    add(status=403, message="You have exceeded a secondary rate limit", headers={"retry-after": "1"}, rate=0.003)
    github.webhooks.random.seed(seed)
    github.webhooks.concurrency, github.webhooks.jitter, github.webhooks.loss = 100, 2, 0.01


class Cluster:
    def __init__(self, servers: Sequence[ServerProcess], postgresql: PostgreSQL | None, seed: int) -> None:
        self.servers, self.postgresql, self.random = list(servers), postgresql, Random(seed)
        self.github, self.database = servers[0].github, servers[0].database
        self.happened: Counter[str] = Counter()
        self.takeover_seconds: list[float] = []
        self._down_since: dict[ServerProcess, float] = {}

    def mishaps(self, kills: int) -> list[Callable[[], None]]:
        steps = [self.kill] * kills
        steps.insert(kills // 3, self.pause)
        if self.postgresql:
            steps.insert(len(steps) * 2 // 3, self.restart_database)
            steps.insert(len(steps) * 5 // 6 + 1, self.lose_node)
        return steps

    def balance(self) -> None:
        """A load balancer that is slow to notice: one delivery in ten may still go to a node that is down."""
        up = [server for server in self.servers if server not in self._down_since]
        chosen = self.random.choice(up if up and self.random.random() < 0.9 else self.servers)
        self.github.webhooks.url, self.github.webhooks.copies = chosen.webhook_url, self.random.choice([1, 1, 2])

    def is_out(self) -> bool:
        """No node has served for a few seconds. People then pause, or the run would test little but redelivery."""
        return all(self._down_since.get(server, math.inf) < time.monotonic() - 3 for server in self.servers)

    def supervise(self) -> None:
        for server in self.servers:
            if server.process.poll() is not None:
                self.happened[f"unplanned exits with {server.process.returncode}"] += 1
                self._start(server)

    def kill(self) -> None:
        server = self.random.choice(self.servers)
        self._down_since[server] = time.monotonic()
        server.kill()
        self.github.expire_tokens()
        self.happened["kill -9"] += 1
        self._start(server)

    def pause(self) -> None:
        server = self.servers[0]
        self._down_since[server] = time.monotonic()
        server.process.send_signal(signal.SIGSTOP)
        if self.postgresql:
            self._wait_for_takeover()
        time.sleep(3 if self.postgresql else 12)
        server.process.send_signal(signal.SIGCONT)
        self.happened["pauses"] += 1
        if self.postgresql:
            server.process.wait(60)
            self._start(server)
        self._down_since.pop(server, None)

    def restart_database(self) -> None:
        assert self.postgresql
        self.postgresql.crash()
        time.sleep(3)
        self.postgresql.start()
        self.database.dispose()
        self.happened["database restarts"] += 1

    def lose_node(self) -> None:
        lost, self.servers = self.servers[-1], self.servers[:-1]
        lost.kill()
        self.happened["nodes gone for good"] += 1
        self._wait_for_takeover()

    def _start(self, server: ServerProcess) -> None:
        server.start()
        self._down_since.pop(server, None)

    def _wait_for_takeover(self) -> None:
        def one_is_left() -> bool:
            time.sleep(0.2)
            with self.database.connect() as db:
                return db.scalar(sa.select(sa.func.count()).where(~nodes.c.dismissed)) == 1

        started = time.monotonic()
        self.github.wait_until(one_is_left, timeout=180)
        self.takeover_seconds.append(round(time.monotonic() - started, 1))
