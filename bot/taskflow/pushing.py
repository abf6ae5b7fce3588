"""Making the task pull request match the stored changes and the default branch."""

import asyncio
import time
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import blake2s

import sqlalchemy as sa

from bot.errors import Later, UserError
from bot.github.errors import GitHubError, Moved, NotFound, ReadOnly, Unavailable
from bot.github.task_reading import list_folder
from bot.github.task_writing import BranchMoved, carried_edits, create_commit, edits_for, move_branch
from bot.render import task_pull
from bot.runtime.context import Context
from bot.runtime.posting import ensure_comment
from bot.store import tasks
from bot.store.tasks import Ledger, Operation
from bot.taskflow.changes import EMPTY
from bot.taskflow.endings import take_back
from bot.taskflow.ledger import PUSH, edit_ledger, pull_job, tell_issue
from bot.taskflow.view import View, load_view
from bot.tasks.board import Board
from bot.tasks.merging import applied, difference
from bot.tasks.reading import NOT_LOADED, is_candidate
from bot.tasks.values import BRANCH_PREFIX

COMMITS_IN_A_PUSH = 50
FAULT_SECONDS = 900
STEPS = 12


async def bring_up_to_date(ctx: Context, *, now: bool) -> None:
    """If GitHub refuses, the changes stay stored, the cause is told once, and we try again from time to time."""
    ledger, queued = await ctx.db.read(tasks.read, ctx.repo.id)
    if not (queued or ledger.branch or ledger.fault):
        return
    try:
        if not ledger.branches_made:
            await _adopt_open_pull(ctx)
        for _ in range(STEPS):
            if await _step(ctx, await load_view(ctx), now):
                break
        else:
            raise Later(1, "the tasks keep changing")
    except (UserError, GitHubError) as error:
        if isinstance(error, Unavailable | Moved | NotFound | ReadOnly) or getattr(error, "status", 0) == 401:
            raise
        await _tell_fault(ctx, str(error) if isinstance(error, UserError) else _cause(error), queued)
        raise Later(FAULT_SECONDS, "the task pull request cannot be written") from error
    if ledger.fault:
        await _tell_fault(ctx, None, queued)


async def _step(ctx: Context, view: View, now: bool) -> bool:
    """Does the first thing that is missing. True when nothing is."""
    ledger, heads = view.ledger, view.heads
    if heads.branch and not ledger.pull:
        await _open_pull(ctx, view)
        return False
    wait = 0 if now else ledger.pushed_at + ctx.config.tasks.batch_seconds - time.time()
    if _is_in_the_way(view) or (view.queued and wait <= 0):
        await _push(ctx, view)
        return False
    if ledger.pull:
        await _describe(ctx, view)
    if view.queued:
        await ctx.services.enqueue(pull_job(ctx, PUSH, delay=wait))
    return True


def _is_in_the_way(view: View) -> bool:
    """Whether the default branch changed a file that the branch changed too, or took one of its ids."""
    ours, theirs = (difference("", view.at_fork, files) for files in (view.on_branch, view.on_default))
    if not ours or not theirs:
        return False
    is_shared = (ours.before.keys() | ours.after.keys()) & (theirs.before.keys() | theirs.after.keys())
    return bool(is_shared) or any(view.merged.get(path) != text for path, text in ours.after.items())


async def _push(ctx: Context, view: View) -> None:
    ledger, heads, folder = view.ledger, view.heads, ctx.config.tasks.folder
    start = heads.branch or heads.default
    if start is None:
        raise UserError(EMPTY)
    if ledger.pull and not heads.branch:
        raise Later(5, "the branch is gone, and GitHub is about to close its pull request")
    if ledger.branch is None:
        await edit_ledger(ctx, lambda db, ledger: _name_branch(ledger, folder))
        return
    head, tree = await _merge_default(ctx, view) or (start.sha, start.tree)
    files, batch = view.merged, view.queued[:COMMITS_IN_A_PUSH]
    modes = await list_folder(ctx.github, start.folder_tree)
    for operation in batch:
        after = applied(operation.change, files)
        if change := difference(operation.change.summary, files, after):
            message = task_pull.commit_message(operation.change, operation.who, operation.issue)
            head, tree = await create_commit(
                ctx.github, message, [head], tree, edits_for(ctx.github, folder, change, modes)
            )
        files = after
    if head != start.sha:
        try:
            await move_branch(ctx.github, ledger.branch, head, is_new=heads.branch is None)
        except BranchMoved:
            return
    await edit_ledger(ctx, lambda db, current: _record_push(db, ctx, current, view, {old.key for old in batch}, head))


def _name_branch(ledger: Ledger, folder: str) -> None:
    if ledger.branch is None:
        ledger.branches_made += 1
        ledger.branch, ledger.folder = f"{BRANCH_PREFIX}{datetime.now(UTC):%Y%m%d}-{ledger.branches_made}", folder


async def _merge_default(ctx: Context, view: View) -> tuple[str, str] | None:
    """A merge commit, since rewriting the branch would rewrite people's commits. Git merges other folders by itself."""
    default, branch, folder = view.heads.default, view.heads.branch, ctx.config.tasks.folder
    if not (default and branch and view.fork) or (view.merged == view.on_branch and view.at_fork == view.on_default):
        return None

    def is_task_file(path: str) -> bool:
        inside = path.removeprefix(f"{folder}/")
        return inside != path and is_candidate(inside) and not view.on_branch.get(inside, "").startswith(NOT_LOADED)

    edits = await carried_edits(ctx.github, (view.fork.tree, branch.tree, default.tree), is_task_file)
    modes = await list_folder(ctx.github, default.folder_tree)
    edits += edits_for(ctx.github, folder, difference("", view.on_default, view.merged), modes)
    message = task_pull.merge_message(view.heads.default_branch)
    return await create_commit(ctx.github, message, [branch.sha, default.sha], default.tree, edits)


def _record_push(db: sa.Connection, ctx: Context, ledger: Ledger, view: View, keys: set[str], head: str) -> None:
    if ledger.branch != view.ledger.branch:  # It ended meanwhile. The changes stay queued, and replaying them is safe.
        return
    carried = [operation for operation in tasks.in_state(db, ctx.repo.id, "queued") if operation.key in keys]
    before = view.heads.branch.sha if view.heads.branch else None
    if before is None and view.heads.default and head == view.heads.default.sha:  # all of it is there already
        tasks.save(db, ctx.repo.id, (replace(operation, state="merged") for operation in carried))
        ledger.leave_branch()
        return
    pushed = (replace(old, state="pushed", branch=ledger.branch, folder=ledger.folder, head=head) for old in carried)
    tasks.save(db, ctx.repo.id, pushed)
    if head != before:
        ledger.previous_head, ledger.pushed_at = before, time.time()
    ledger.head = head


async def _open_pull(ctx: Context, view: View) -> None:
    """An earlier attempt may have opened it, and someone may even have closed it since."""
    branch, (body, _) = view.ledger.branch, await asyncio.to_thread(_summary, ctx, view)
    found = await ctx.github.get("/pulls", head=f"{ctx.repo.owner}:{branch}", state="all")
    content = {"title": task_pull.TITLE, "body": body, "head": branch, "base": view.heads.default_branch}
    number = (found[0] if found else await ctx.github.write("POST", "/pulls", content))["number"]

    def store(db: sa.Connection, ledger: Ledger) -> None:
        if ledger.branch == branch:
            ledger.pull, ledger.body_digest = number, "" if found else _digest(body)

    await edit_ledger(ctx, store)


async def _adopt_open_pull(ctx: Context) -> None:
    """One from before the App was reinstalled, or its database was lost."""
    login = await ctx.services.github.login()
    for pull in await ctx.github.get("/pulls", per_page=100):
        if pull["head"]["ref"].startswith(BRANCH_PREFIX) and (pull["user"] or {}).get("login") == login:
            await take_back(ctx, pull["number"], pull["head"]["ref"])
            return


async def _describe(ctx: Context, view: View) -> None:
    """Keeps the body current, and links each issue to its new task."""
    seen, (body, links) = view.ledger, await asyncio.to_thread(_summary, ctx, view)
    if seen.body_digest != _digest(body):
        await ctx.github.write("PATCH", f"/pulls/{seen.pull}", {"body": body})

    def store(db: sa.Connection, ledger: Ledger) -> None:
        if ledger.pull == seen.pull:
            for issue, link in links.items() - ledger.links.items():
                tell_issue(db, ctx, issue, link)
            ledger.body_digest, ledger.links = _digest(body), links

    if (seen.body_digest, seen.links) != (_digest(body), links):
        await edit_ledger(ctx, store)


def _summary(ctx: Context, view: View) -> tuple[str, dict[int, str]]:
    """The body, and what to tell each issue that has a new task."""
    board, pull = Board(view.merged), view.ledger.pull
    issues = {task.issue for task in board.all_tasks if task.issue and task.file not in view.on_default}
    links = {issue: task_pull.link(board.of_issue(issue), pull) for issue in issues} if pull else {}
    return task_pull.body(Board(view.on_default), board, ctx.config.tasks.folder, view.ledger.moves), links


def _digest(body: str) -> str:
    return blake2s(body.encode(), digest_size=12).hexdigest()


def _cause(error: GitHubError) -> str:
    if error.status == 403 and "not accessible" in error.message.lower():
        permission = "Pull requests" if "/pulls" in str(error) else "Contents"
        return f"The App lacks the permission `{permission}: read and write`. An owner can grant it in its settings."
    if any(word in error.message.lower() for word in ("rule", "protected")):
        advice = f"Exempt the branches `{BRANCH_PREFIX}*` from it, or let the App bypass it."
        return f"A branch rule refused the push: `{error.message.replace('`', '')}`. {advice}"
    if "update failed" in error.message.lower():
        return f"GitHub cannot create `{BRANCH_PREFIX}*`. If a branch is named just `triagist`, rename it."
    return f"GitHub refused: `{error.message.replace('`', '')}`."


async def _tell_fault(ctx: Context, fault: str | None, queued: list[Operation]) -> None:
    """In one comment, where the last change was asked for. It is edited when the cause changes or goes away."""
    ledger = await ctx.db.read(tasks.read_ledger, ctx.repo.id)
    if fault == ledger.fault:
        return
    operations = queued or await ctx.db.read(tasks.in_state, ctx.repo.id, "pushed")
    asked_on = next((operation.issue for operation in reversed(operations) if operation.issue), None)
    place = ledger.fault_told_on or (asked_on if queued else ledger.pull or asked_on)
    if place:
        try:
            await ensure_comment(ctx, place, "tasks-fault", task_pull.fault(fault))
        except (NotFound, ReadOnly):
            place = None

    def store(db: sa.Connection, ledger: Ledger) -> None:
        ledger.fault, ledger.fault_told_on = fault, place if fault else None

    await edit_ledger(ctx, store)
