"""A repository's tasks as they stand: the default branch, plus the pull request, plus what waits to be pushed.

Whoever looks first settles a merge, a closing or a clash of ids, so a late webhook does no harm.
"""

import time
from dataclasses import dataclass
from functools import cached_property

from bot.errors import Later
from bot.github.task_reading import Commit, Heads, read_folders, read_fork, read_heads
from bot.runtime.context import Context
from bot.store import tasks
from bot.store.tasks import Ledger, Operation
from bot.taskflow.endings import settle_ending
from bot.taskflow.ids import renumber, separate_twins
from bot.tasks.board import Board
from bot.tasks.merging import ById, applied, merge
from bot.tasks.renumbering import clashes, renumbered_side
from bot.tasks.values import Files

ATTEMPTS = 20
LAG_SECONDS = 20


@dataclass(frozen=True)
class View:
    ledger: Ledger
    queued: list[Operation]
    heads: Heads
    fork: Commit | None  # where the branch left the default branch
    on_default: Files
    at_fork: Files
    on_branch: Files
    merged: Files  # the branch and the default branch together
    files: Files  # those, and what is queued

    @cached_property
    def board(self) -> Board:
        return Board(self.files, self.ledger.last_id)


async def load_view(ctx: Context) -> View:
    for _ in range(ATTEMPTS):
        ledger, queued = await ctx.db.read(tasks.read, ctx.repo.id)
        heads = await read_heads(ctx.github, ctx.config.tasks.folder, ledger.branch, ledger.pull)
        if _lags(ledger, heads):
            raise Later(1, "GitHub does not show our last push yet")
        if not await settle_ending(ctx, ledger, heads) and (view := await _combine(ctx, ledger, queued, heads)):
            return view
    raise Later(1, "the tasks keep changing")


def _lags(ledger: Ledger, heads: Heads) -> bool:
    if heads.pull_state in ("CLOSED", "MERGED") or time.time() > ledger.pushed_at + LAG_SECONDS:
        return False
    return (heads.branch and heads.branch.sha) == ledger.previous_head


async def _combine(ctx: Context, ledger: Ledger, queued: list[Operation], heads: Heads) -> View | None:
    """None if ids had to be moved first."""
    fork = heads.default
    if heads.default and heads.branch:
        fork = await read_fork(ctx.github, ctx.config.tasks.folder, heads.default, heads.branch)
    on_default, at_fork, on_branch = await read_folders(ctx.github, heads.default, fork, heads.branch or fork)
    ours = renumbered_side(at_fork, on_branch, ledger.moves)
    if clashing := clashes(at_fork, ours, on_default):
        await renumber(ctx, ledger, clashing, [on_default, ours], "pushed", "queued")
        return None
    merged = files = merge(at_fork, ours, on_default)
    has_twins = any(len(holders) > 1 for holders in ById(on_default).holders.values())
    if has_twins and await separate_twins(ctx, ledger, Board(merged, ledger.last_id)):
        return None
    for operation in queued:
        if clashing := clashes(operation.change.before, operation.change.after, files):
            await renumber(ctx, ledger, clashing, [files], "queued")
            return None
        files = applied(operation.change, files)
    return View(ledger, queued, heads, fork, on_default, at_fork, on_branch, merged, files)
