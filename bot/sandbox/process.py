"""The real `triagist serve`, as a child process wired to a sandbox."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Self

import httpx
import sqlalchemy as sa

from bot.sandbox import Sandbox
from bot.store.database import create_engine
from bot.store.jobs import EVENT, jobs

UNPACED = {"WRITES_PER_MINUTE": "100000000", "WRITES_PER_HOUR": "1000000000"}
# Credentials and proxies in the caller's environment must not reach it.
_INHERITED = ("PATH", "HOME", "LANG", "TMPDIR", "SYSTEMROOT", "PYTHONPATH", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")


class NotStarted(RuntimeError):
    pass


class ServerProcess:
    command: Sequence[str] = (sys.executable, "-m", "bot", "serve")

    def __init__(self, github: Sandbox, folder: Path, environment: Mapping[str, str] | None = None) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.github, self.folder = github, folder
        self.url = f"http://127.0.0.1:{port}"
        self.webhook_url = f"{self.url}/api/github/webhooks"
        self.log_path = folder / f"server-{port}.log"
        self.environment = {
            **{name: os.environ[name] for name in _INHERITED if name in os.environ},
            **github.environment,
            "PORT": str(port),
            "DATA_DIR": str(folder / "data"),
            **(environment or {}),
        }

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        if "database" in self.__dict__:
            self.database.dispose()

    def start(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with self.log_path.open("a") as log:
            self.process = subprocess.Popen(self.command, cwd=self.folder, env=self.environment, stdout=log, stderr=log)
        with httpx.Client(trust_env=False, timeout=120) as client:
            while self.process.poll() is None:
                try:
                    client.get(f"{self.url}/healthz")
                except httpx.TransportError:
                    time.sleep(0.05)
                else:
                    self.github.webhooks.url = self.webhook_url
                    return
        raise NotStarted(f"The server did not start:\n{self.log}")

    def stop(self) -> int:
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(60)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    @property
    def log(self) -> str:
        return self.log_path.read_text(encoding="utf-8")

    @cached_property
    def database(self) -> sa.Engine:
        return create_engine(self.environment.get("DATABASE_URL") or f"sqlite:///{self.folder}/data/triagist.db")

    def settle(self, within: float = 0, timeout: float = 60) -> None:
        """Wait until every delivery is handled, with the retries it needs and the work due `within` seconds."""
        deadline = time.monotonic() + timeout
        is_awaited = (jobs.c.failures > 0) | (jobs.c.kind == EVENT)
        counts_from = (jobs.c.due_at - sa.case((is_awaited, max(within, 20)), else_=within)).label("counts_from")
        is_open = (jobs.c.state == "open") & jobs.c.installation_id.is_not(None)
        soonest = sa.select(jobs.c.kind, jobs.c.error, counts_from).where(is_open).order_by(counts_from).limit(5)
        while True:
            self.github.webhooks.wait(timeout)
            delivered = len(self.github.webhooks.deliveries)
            with self.database.connect() as db:
                # The clock is read after the table, or a follow-up that was added in between would seem not yet due.
                waiting = [job for job in db.execute(soonest).all() if job.counts_from <= time.time()]
            self.github.webhooks.wait(timeout)
            if not waiting and delivered == len(self.github.webhooks.deliveries):
                return
            if time.monotonic() > deadline:
                raise TimeoutError(f"Still waiting for {waiting}:\n{self.log[-3000:]}")
            time.sleep(0.02)
