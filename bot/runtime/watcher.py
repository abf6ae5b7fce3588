"""Polling for reactions, since GitHub sends no webhook for them.

Each round asks about an installation's 100 most recently active comments, and every other round about the next 100 of
the rest. At 4 seconds a round that is 1,350 of GitHub's 5,000 GraphQL points an hour.
"""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import blake2s
from typing import Any

import sqlalchemy as sa

from bot.errors import Later
from bot.github.errors import GitHubError, Unavailable
from bot.github.reactions import BATCH_SIZE, fingerprints
from bot.runtime.context import Context, Services
from bot.runtime.logs import describe, log
from bot.store import jobs, watches
from bot.store.posts import Post

SECONDS_AFTER_A_REFUSAL = 60


async def watch(ctx: Context, post: Post, kind: str, seconds: float = watches.IDLE_SECONDS) -> None:
    """For `seconds` from now, schedule the job `kind` in the issue's lane whenever the comment's reactions change.

    Its payload is `{issue, comment_id, expired}`; the last one, when the time is up, has `expired` true.
    """
    await ctx.db.write(start_watch, ctx, post, kind, seconds)


def start_watch(db: sa.Connection, ctx: Context, post: Post, kind: str, seconds: float) -> None:
    owner = {"installation_id": ctx.repo.installation_id, "repository_id": ctx.repo.id}
    watches.start(db, seconds, **owner, node_id=post.node_id, issue=post.number, comment_id=post.id, kind=kind)


async def unwatch(ctx: Context, post: Post) -> None:
    await ctx.db.write(watches.stop, ctx.repo.id, post.number, post.id)


@dataclass
class _Progress:
    task: asyncio.Task[None] | None = None
    rounds: int = 0
    skip: int = BATCH_SIZE
    resume_at: float = 0


class Watcher:
    def __init__(self, services: Services, serves: Callable[[int], bool]) -> None:
        self._services, self._serves = services, serves
        self._progress: dict[int, _Progress] = {}

    async def round(self) -> None:
        """Spread the installations over one interval. A slow one delays no other."""
        started, interval = time.monotonic(), self._services.settings.poll_seconds
        ours = list(filter(self._serves, await self._services.db.read(watches.installations)))
        self._progress = {number: self._progress.get(number) or _Progress() for number in ours}
        for offset, number in sorted((number * 0.618034 % 1 * interval, number) for number in ours):
            await asyncio.sleep(started + offset - time.monotonic())
            progress = self._progress[number]
            if (progress.task is None or progress.task.done()) and progress.resume_at < time.time():
                progress.task = asyncio.create_task(self._poll(number, progress))
        await asyncio.sleep(started + interval - time.monotonic())

    def stop(self) -> None:
        for progress in self._progress.values():
            if progress.task:
                progress.task.cancel()

    async def _poll(self, installation_id: int, progress: _Progress) -> None:
        progress.rounds += 1
        try:
            if await self._check(installation_id, 0) and progress.rounds % 2 == 0:
                there_is_more = await self._check(installation_id, progress.skip)
                progress.skip = progress.skip + BATCH_SIZE if there_is_more else BATCH_SIZE
        except Later as wait:  # A suspension may end at any time, and asking during a rate limit sends nothing.
            progress.resume_at = time.time() + min(wait.seconds, SECONDS_AFTER_A_REFUSAL)
        except Exception as error:
            log.warning("polling reactions failed", installation=installation_id, error=describe(error))
            if isinstance(error, GitHubError) and not isinstance(error, Unavailable):
                progress.resume_at = time.time() + SECONDS_AFTER_A_REFUSAL

    async def _check(self, installation_id: int, skip: int) -> bool:
        rows = await self._services.db.look_up(watches.by_activity, installation_id, skip, BATCH_SIZE + 1)
        batch = rows[:BATCH_SIZE]
        if batch:
            found = await fingerprints(
                self._services.github.installation(installation_id), [row.node_id for row in batch]
            )
            digests = {node: text and blake2s(text.encode(), digest_size=8).hexdigest() for node, text in found.items()}
            now = time.time()
            if news := [row for row in batch if row.until < now or digests.get(row.node_id, row.digest) != row.digest]:
                await self._services.db.write(_hand_over, news, digests)
        return len(rows) > BATCH_SIZE


def _hand_over(db: sa.Connection, rows: Sequence[sa.Row[Any]], digests: dict[str, str]) -> None:
    for row in rows:
        expired = row.until < time.time() and watches.end(db, row)
        watches.note_seen(db, row.node_id, digests.get(row.node_id, row.digest))
        payload = {"issue": row.issue, "comment_id": row.comment_id, "expired": expired}
        owner = row.installation_id, row.repository_id
        jobs.add(db, jobs.follow_up(row.kind, *owner, payload, issue=row.issue, key=row.node_id))
