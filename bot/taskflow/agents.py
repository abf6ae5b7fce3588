"""Telling routing that work on a task starts or stops."""

from bot.errors import Later, UserError
from bot.routing.hand_off import Start, start_task, stop_task
from bot.runtime.context import Context
from bot.store import tasks
from bot.taskflow.ledger import PUSH, pull_job
from bot.tasks.board import Board
from bot.tasks.values import Change, Task


async def start(ctx: Context, board: Board, task: Task, *, key: str, who: str, issue: int) -> str | None:
    """After the pick that is stored under `key`. A line about the hand-off, if that is switched on."""
    is_handed_off = ctx.config.routing.enabled and ctx.config.routing.hand_off.enabled
    branch = await _branch_holding(ctx, key) if is_handed_off else ctx.repo.default_branch
    is_whole_issue = task.issue is not None and len(board.of_issue(task.issue)) == 1
    return await start_task(ctx, Start(task, board.files[task.file], branch, is_whole_issue, who, issue, key))


async def stop(ctx: Context, board: Board, change: Change) -> None:
    """For each task that was in progress before this change, and no longer is."""
    for earlier in Board(change.before).all_tasks:
        task = board.by_id.get(earlier.id)
        if task and earlier.status == "in_progress" and (task.archived or task.status != "in_progress"):
            await stop_task(ctx, task)


async def _branch_holding(ctx: Context, key: str) -> str:
    """An agent must find the file, so a change that is still queued is pushed at once, and the caller runs again."""
    operation = await ctx.db.read(tasks.find, ctx.repo.id, key)
    if operation and operation.state == "queued":
        fault = (await ctx.db.read(tasks.read_ledger, ctx.repo.id)).fault
        if fault and ctx.job.runs > 1:  # by now the push was tried again
            raise UserError(f"The task is taken, but no agent was started, since it cannot be pushed. {fault}")
        await ctx.services.enqueue(pull_job(ctx, PUSH, {"now": True}, key="now"))
        raise Later(1, "waiting for the task to be pushed")
    if operation and operation.state == "pushed" and operation.branch:
        return operation.branch
    return ctx.repo.default_branch
