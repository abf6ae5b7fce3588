"""Keeping ids single when people merge tasks of their own."""

from dataclasses import replace

import sqlalchemy as sa

from bot.runtime.context import Context
from bot.store import jobs, tasks
from bot.store.tasks import Ledger, Operation, State
from bot.taskflow.ledger import PUSH, edit_ledger, pull_job
from bot.tasks.board import Board
from bot.tasks.merging import file_name
from bot.tasks.renumbering import Moves, plan_moves, renumbered_change, separation, written_by
from bot.tasks.values import Files

MOVES_KEPT = 1_000


async def renumber(ctx: Context, seen: Ledger, clashing: Files, beside: list[Files], *states: State) -> None:
    """Gives pending tasks ids above all those `beside` them, also in the stored changes in these states."""
    moves = plan_moves(clashing, max(Board(files, seen.last_id).next_id for files in beside))

    def store(db: sa.Connection, ledger: Ledger) -> None:
        operations = tasks.in_state(db, ctx.repo.id, *states)
        _store_moves(db, ctx, ledger, operations, clashing, moves)

    await edit_ledger(ctx, store, seen)


async def separate_twins(ctx: Context, seen: Ledger, board: Board) -> bool:
    """For a task of ours that was merged before it could move. Proposed once. False if there is nothing to do."""
    doubled = [paths for task_id, paths in board.paths_of.items() if len(paths) > 1 and isinstance(task_id, int)]
    if not doubled:
        return False
    operations = await ctx.db.read(tasks.in_state, ctx.repo.id, "merged", "pushed", "queued")
    ours = written_by((operation.change for operation in operations), seen.moves, board.files)
    for path in (path for paths in doubled for path in paths if path in ours and board.entries[path].task):
        if not await ctx.db.read(tasks.find, ctx.repo.id, f"separate-{path}"):
            await _separate(ctx, seen, board, ours, path)
            return True
    return False


async def _separate(ctx: Context, seen: Ledger, board: Board, ours: Files, path: str) -> None:
    twin = {path: ours[path]}
    # If its move was decided already, the stored changes use the new id.
    moves = {} if file_name(path) in seen.moves else plan_moves(twin, board.next_id)
    first = Operation(f"separate-{path}", separation(ours, {**seen.moves, **moves}))

    def store(db: sa.Connection, ledger: Ledger) -> None:
        waiting = tasks.in_state(db, ctx.repo.id, "queued")
        tasks.forget(db, ctx.repo.id, waiting)  # so that they come after the move
        tasks.save(db, ctx.repo.id, [first])
        _store_moves(db, ctx, ledger, waiting, twin, moves)

    await edit_ledger(ctx, store, seen)


def _store_moves(
    db: sa.Connection, ctx: Context, ledger: Ledger, operations: list[Operation], clashing: Files, moves: Moves
) -> None:
    ledger.last_id = max([ledger.last_id, *moves.values()])
    ledger.moves = dict([*ledger.moves.items(), *moves.items()][-MOVES_KEPT:])
    moved = (replace(old, change=renumbered_change(old.change, clashing, moves)) for old in operations)
    tasks.save(db, ctx.repo.id, moved)
    jobs.add(db, pull_job(ctx, PUSH))
