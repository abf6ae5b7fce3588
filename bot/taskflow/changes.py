"""How handlers change tasks. A change is decided on the current tasks and stored; the push follows by itself."""

import asyncio
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from functools import partial
from weakref import WeakValueDictionary

import sqlalchemy as sa

from bot.errors import Later, UserError
from bot.github.errors import DryRun
from bot.routing.project import known_project
from bot.runtime.context import Context
from bot.store import jobs, routes, tasks
from bot.store.tasks import Ledger, Operation
from bot.taskflow.ledger import PUSH, edit_ledger, pull_job
from bot.taskflow.view import ATTEMPTS, View, load_view
from bot.tasks.adding import add
from bot.tasks.board import Board
from bot.tasks.routes import routed
from bot.tasks.values import Change, NewTask, TaskId

EMPTY = "This repository is empty, so no pull request can be opened for task files. Push a first commit."

# Between processes the ledger's version decides. Within one, taking turns spares the retries.
_turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


async def add_tasks(
    ctx: Context, new_tasks: Sequence[NewTask], *, key: str, who: str, issue: int | None
) -> tuple[TaskId, ...]:
    if not ctx.config.tasks.enabled or not new_tasks:
        return ()
    if ctx.config.routing.enabled:
        project = await known_project(ctx, await ctx.db.read(routes.get_survey, ctx.repo.id))
        with_route = partial(routed, policy=ctx.config.routing.policy, project=project)
        new_tasks = await asyncio.to_thread(list, map(with_route, new_tasks))
    _, change = await change_tasks(
        ctx, lambda board, today: add(board, new_tasks, today), key=key, who=who, issue=issue
    )
    return change.ids


async def change_tasks(
    ctx: Context, decide: Callable[[Board, date], Change], *, key: str, who: str, issue: int | None
) -> tuple[Board, Change]:
    """The tasks afterwards, and the change. With a `key` that was used before, that change, and nothing happens."""
    async with _turns.setdefault(ctx.repo.id, asyncio.Lock()):
        for _ in range(ATTEMPTS):
            view = await load_view(ctx)
            if earlier := await ctx.db.read(tasks.find, ctx.repo.id, key):
                return view.board, earlier.change
            change, board = await asyncio.to_thread(_decided, view, decide)
            if change and view.heads.default is None:
                raise UserError(EMPTY)
            if ctx.config.dry_run:
                raise DryRun(change.summary)
            # One that changes nothing is stored too, or a retry might find something to change.
            operation = Operation(key, change, who, issue, "queued" if change else "merged")
            if await edit_ledger(ctx, partial(_store, ctx, operation, board), view.ledger):
                return board, change
    raise Later(1, "the tasks keep changing")


def _decided(view: View, decide: Callable[[Board, date], Change]) -> tuple[Change, Board]:
    change = decide(view.board, datetime.now(UTC).date())
    return change, view.board.after(change)


def _store(ctx: Context, operation: Operation, board: Board, db: sa.Connection, ledger: Ledger) -> None:
    ledger.last_id = max(ledger.last_id, board.next_id - 1)
    tasks.save(db, ctx.repo.id, [operation])
    if operation.change:
        jobs.add(db, pull_job(ctx, PUSH))
