"""What becomes of the stored changes when the task pull request is merged, closed or reopened."""

from dataclasses import replace
from typing import Any, Literal

import sqlalchemy as sa

from bot.github.api import segments
from bot.github.errors import GitHubError, NotFound
from bot.github.task_reading import Heads, comes_after
from bot.github.task_writing import create_ref, delete_ref
from bot.render import task_pull
from bot.runtime.context import Context
from bot.runtime.posting import ensure_comment
from bot.store import jobs, tasks
from bot.store.tasks import Ledger
from bot.taskflow.ledger import ENDED, PUSH, edit_ledger, pull_job, tell_issue
from bot.tasks.values import ENDED_REFS

Ending = Literal["merged", "dropped", "replaced"]


async def settle_ending(ctx: Context, seen: Ledger, heads: Heads) -> bool:
    """False while the branch is still in use, or there is none."""
    if seen.branch is None:
        return False
    if heads.pull_state == "MERGED":
        await _settle_merge(ctx, seen, heads)
    elif heads.pull_state == "CLOSED":
        await edit_ledger(ctx, lambda db, ledger: _drop(db, ctx, ledger), seen)
    elif seen.folder != ctx.config.tasks.folder or (heads.branch is None and seen.head and not seen.pull):
        await edit_ledger(ctx, lambda db, ledger: _start_over(db, ctx, ledger), seen)
    else:
        return False
    return True


async def _settle_merge(ctx: Context, seen: Ledger, heads: Heads) -> None:
    pushed = await ctx.db.read(tasks.in_state, ctx.repo.id, "pushed")
    too_late = set()
    for head in dict.fromkeys(operation.head for operation in reversed(pushed)):
        if not (head and heads.pull_head and await comes_after(ctx.github, head, heads.pull_head)):
            break
        too_late.add(head)
    landed = [operation for operation in pushed if operation.head not in too_late]

    def store(db: sa.Connection, ledger: Ledger) -> None:
        tasks.save(db, ctx.repo.id, (replace(operation, state="merged") for operation in landed))
        tasks.requeue(db, ctx.repo.id, (operation for operation in pushed if operation.head in too_late))
        _leave(db, ctx, ledger, "merged", known_heads=[ledger.head, heads.pull_head])

    await edit_ledger(ctx, store, seen)


def _drop(db: sa.Connection, ctx: Context, ledger: Ledger) -> None:
    """A change that still waits goes with the others if it builds on them."""
    dropped = tasks.in_state(db, ctx.repo.id, "pushed")
    ids = {task_id for operation in dropped for task_id in operation.change.ids}
    for operation in tasks.in_state(db, ctx.repo.id, "queued"):
        if ids.intersection(operation.change.ids):
            ids.update(operation.change.ids)
            dropped.append(operation)
    tasks.save(db, ctx.repo.id, (replace(old, state="dropped", branch=ledger.branch) for old in dropped))
    for issue in ledger.links:
        tell_issue(db, ctx, issue, None)
    _leave(db, ctx, ledger, "dropped", comment=task_pull.dropped([operation.change for operation in dropped]))


def _start_over(db: sa.Connection, ctx: Context, ledger: Ledger) -> None:
    tasks.requeue(db, ctx.repo.id, tasks.in_state(db, ctx.repo.id, "pushed"))
    _leave(db, ctx, ledger, "replaced", comment=task_pull.folder_moved(ctx.config.tasks.folder))


def _leave(db: sa.Connection, ctx: Context, ledger: Ledger, ending: Ending, **more: Any) -> None:
    payload = {"ending": ending, "pull": ledger.pull, "branch": ledger.branch, "turn": ledger.version, **more}
    jobs.add(db, pull_job(ctx, ENDED, payload, key=str(ledger.branch)))
    jobs.add(db, pull_job(ctx, PUSH))
    ledger.leave_branch()


async def wind_up(ctx: Context, payload: dict[str, Any]) -> None:
    """Says what happened, and removes or marks the branch so that `--pending` no longer reads it."""
    branch, pull = payload["branch"], payload["pull"]
    if (await ctx.db.read(tasks.read_ledger, ctx.repo.id)).branch == branch:  # reopened meanwhile
        return
    if pull and payload["ending"] == "replaced":
        await ctx.github.write("PATCH", f"/pulls/{pull}", {"state": "closed"})
    if pull and payload.get("comment"):
        await ensure_comment(ctx, pull, f"tasks-ended-{payload['turn']}", payload["comment"])
    try:
        head = (await ctx.github.get(f"/git/ref/heads/{segments(branch)}"))["object"]["sha"]
    except NotFound:
        return
    if head in payload.get("known_heads", ()) and await delete_ref(ctx.github, f"refs/heads/{branch}"):
        return
    try:
        await create_ref(ctx.github, ENDED_REFS + branch, head)
    except GitHubError as error:
        if error.status != 422:  # 422: it is marked already
            raise


async def take_back(ctx: Context, pull: int, branch: str) -> None:
    """Restores what an open pull request of ours had dropped: there, or in the newer one if there is one."""
    is_current = False

    def store(db: sa.Connection, ledger: Ledger) -> None:
        nonlocal is_current
        if ledger.branch == branch:
            ledger.pull, is_current = pull, True
            return
        dropped = tasks.dropped_with(db, ctx.repo.id, branch)
        folder = next((operation.folder for operation in dropped if operation.folder), ctx.config.tasks.folder)
        if ledger.head or ledger.pull:
            tasks.requeue(db, ctx.repo.id, dropped)
            payload = {"ending": "replaced", "pull": pull, "branch": branch, "turn": ledger.version}
            jobs.add(db, pull_job(ctx, ENDED, payload | {"comment": task_pull.restored_in(ledger.pull)}, key=branch))
        else:
            tasks.save(db, ctx.repo.id, (replace(old, state="pushed") for old in dropped if old.head))
            tasks.requeue(db, ctx.repo.id, (old for old in dropped if not old.head))
            ledger.branch, ledger.pull, ledger.folder, is_current = branch, pull, folder, True
            ledger.branches_made = max(ledger.branches_made, 1)
        jobs.add(db, pull_job(ctx, PUSH))

    await edit_ledger(ctx, store)
    if is_current:
        await delete_ref(ctx.github, ENDED_REFS + branch)
