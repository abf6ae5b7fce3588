"""From the command to a plan that waits for approval."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import blake2s

from bot.approval.flow import fitting, handled, new_offer, offers_on, present, standing_marks
from bot.approval.offer import Item
from bot.approval.sources import read_source
from bot.errors import UserError
from bot.llm.plans import model_plan
from bot.planning.applying import PLAN, TASKS, names_on
from bot.render import plan as render
from bot.runtime.context import Context
from bot.runtime.posting import reply
from bot.runtime.registry import Command
from bot.taskflow.view import load_view
from bot.tasks.adding import add
from bot.tasks.board import Board
from bot.tasks.breakdown.plan import NO_WORK, break_down
from bot.tasks.values import NewTask


async def parse(ctx: Context, command: Command) -> bool:
    """`command` holds what follows the word "parse"."""
    if await handled(ctx, PLAN, command):
        return True
    source = await read_source(ctx, command)
    board = (await load_view(ctx)).board
    first = source.passages[0]
    title, labels = (first.issue.title, first.issue.label_names) if first.issue else ("", ())
    consulted = await model_plan(ctx, source.text, title)
    plan = consulted.value or await asyncio.to_thread(break_down, source.text, title, labels)
    if not plan.tasks:
        raise UserError(NO_WORK)
    # Tasks from a comment, a file or a pull request do not close with an issue.
    issue = first.issue.number if first.issue and not first.issue.pull_request else None
    tasks = [replace(task, issue=issue, source=first.path or first.url) for task in plan.tasks]
    digest = blake2s(repr(tasks).encode(), digest_size=8).hexdigest()
    marks = [f"{digest}-{place}" for place in range(len(tasks))]
    standing = await _standing(ctx, command.issue.number, names_on(board, tasks[0]))
    places = [place for place, mark in enumerate(marks) if mark not in standing]
    if not places:
        await reply(ctx, command, render.nothing_new(source.name, sorted({standing[mark] for mark in marks} - {""})))
        return True
    items = await asyncio.to_thread(_items, board, tasks, places, marks)
    if not items:
        raise UserError("The next task does not fit in a comment. Shorten it, or use `triagist task parse`.")
    heading = render.heading(len(items), source.name, ctx.config.tasks.folder)
    remarks = render.remarks(consulted.remark, plan.remarks)
    data = {"tasks": TASKS.dump_python(tasks, mode="json")}
    await present(
        ctx, new_offer(PLAN, command, heading, items, remarks=remarks, data=data, left_out=len(places) - len(items))
    )
    return True


async def _standing(ctx: Context, issue: int, names: set[str]) -> dict[str, str]:
    """The marks of what is on offer, or was approved and is still a task."""
    standing = await standing_marks(ctx, issue, [PLAN])
    newest = {mark: item for offer in await offers_on(ctx, issue, PLAN) for item in offer.items for mark in item.marks}
    return {
        mark: url for mark, url in standing.items() if not newest[mark].result or newest[mark].title.casefold() in names
    }


def _items(board: Board, tasks: Sequence[NewTask], places: list[int], marks: list[str]) -> list[Item]:
    ids = add(board, tasks, datetime.now(UTC).date()).ids
    numbers = {place: number for number, place in enumerate(places, 1)}
    return fitting(
        Item(
            title=tasks[place].name,
            note=render.note(tasks[place], numbers, board.by_id.get(ids[place])),
            details=render.details(tasks[place]),
            marks=(marks[place],),
            payload={"place": place},
        )
        for place in places
    )
