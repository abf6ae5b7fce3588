"""The follow-up work of task changes, and the one way to write a repository's ledger."""

from collections.abc import Callable
from typing import Any

import sqlalchemy as sa

from bot.runtime.context import Context
from bot.store import jobs, tasks
from bot.store.jobs import Job
from bot.store.tasks import Ledger

PUSH, ENDED, REOPENED, LINK = "task-push", "task-pull-ended", "task-pull-reopened", "task-link"


def pull_job(ctx: Context, kind: str, payload: dict[str, Any] | None = None, *, key: str = "", delay: float = 0) -> Job:
    """All work on a repository's task pull request shares one lane."""
    return ctx.follow_up(kind, payload, lane=f"{ctx.repo.id}:tasks", key=key, delay=delay)


def tell_issue(db: sa.Connection, ctx: Context, issue: int, link: str | None) -> None:
    jobs.add(db, ctx.follow_up(LINK, {"issue": issue, "link": link}, issue=issue))


async def edit_ledger(
    ctx: Context, work: Callable[[sa.Connection, Ledger], object], seen: Ledger | None = None
) -> bool:
    """With `seen`, only if nothing was written since that was read."""
    version = seen.version if seen else None
    return await ctx.db.write(lambda db: tasks.edit(db, ctx.repo.id, lambda ledger: work(db, ledger), version))
