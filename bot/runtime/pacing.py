"""Keeping each installation's writes within GitHub's limits on creating content."""

import asyncio
import random
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import sqlalchemy as sa

from bot.errors import Later
from bot.github.api import Pace
from bot.github.app import GitHubApp
from bot.settings import Settings
from bot.store import buckets
from bot.store.buckets import Limit
from bot.store.database import Database
from bot.store.jobs import Job

PATIENCE_SECONDS = 2
# The share of the burst that each kind of write leaves for those above it.
RESERVES = {"decisions": 0, "labels": 0.1, "answers": 0.25, "proposals": 0.3}

_kinds: ContextVar[tuple[str, str]] = ContextVar("kinds", default=("labels", "answers"))  # if urgent, and if not


class Paced(Later):
    def __init__(self, seconds: float, kind: str, spacing: float) -> None:
        super().__init__(seconds, "pacing writes")
        self.kind, self.spacing = kind, spacing


@contextmanager
def precedence(*, is_decision: bool, is_asked_for: bool) -> Iterator[None]:
    """Says what the writes within are for, which decides their turn near the limit."""
    token = _kinds.set(("decisions" if is_decision else "labels", "answers" if is_asked_for else "proposals"))
    try:
        yield
    finally:
        _kinds.reset(token)


def pace_writes(db: Database, settings: Settings, installation_id: int) -> Pace:
    limits = (Limit.within(settings.writes_per_minute, 60, 0.25), Limit.within(settings.writes_per_hour, 3600, 0.2))

    async def pace(urgent: bool) -> None:
        kind = _kinds.get()[0 if urgent else 1]
        wait, spacing = await db.write(
            buckets.take, installation_id, "writes", limits, PATIENCE_SECONDS, RESERVES[kind]
        )
        if wait > PATIENCE_SECONDS:
            raise Paced(wait, kind, spacing)
        if wait:
            await asyncio.sleep(wait)
        if db.fence:
            await db.fence()

    return pace


def seconds_to_wait(db: sa.Connection, job: Job, wait: Later) -> float:
    """A backlog must not return all at once. Paced jobs line up, and return as fast as writes are allowed."""
    if isinstance(wait, Paced) and job.installation_id:
        return buckets.line_up(db, job.installation_id, f"line:{wait.kind}", wait.seconds, wait.spacing)
    return wait.seconds + random.uniform(0, min(2 ** min(job.runs, 8) - 1, 120)) / 2


async def share_limits(db: Database, github: GitHubApp) -> None:
    """A rate limit that one node has met holds for all, and after a restart."""
    if met := dict(github.limits_met):
        await db.write(buckets.note_limits, met)
        github.limits_met = dict(github.limits_met.items() - met.items())
    for (installation_id, kind), until in (await db.read(buckets.limits_in_force)).items():
        (github.installation(installation_id) if installation_id else github.api).hold(kind, until)
