"""The approved part of a plan becomes tasks."""

from dataclasses import replace

from pydantic import TypeAdapter

from bot.approval.flow import register
from bot.approval.offer import Approval, Offer, Wording
from bot.errors import UserError
from bot.render import plan as render
from bot.roles import Role
from bot.runtime.context import Context
from bot.taskflow.changes import add_tasks
from bot.taskflow.view import load_view
from bot.tasks.board import Board
from bot.tasks.breakdown.plan import chosen
from bot.tasks.values import NewTask

TASKS = TypeAdapter(list[NewTask])


def names_on(board: Board, like: NewTask) -> set[str]:
    """Of the tasks that came from the same issue or text."""
    origin = like.issue or like.source
    return {task.name.casefold() for task in board.by_id.values() if (task.issue or task.source) == origin}


async def _apply(ctx: Context, offer: Offer, approval: Approval) -> None:
    if not ctx.config.tasks.enabled:
        raise UserError("`tasks.enabled` is switched off in this repository.")
    tasks = TASKS.validate_python(offer.data["tasks"])
    for item in offer.items:
        tasks[item.payload["place"]] = replace(tasks[item.payload["place"]], name=item.title)
    approved = {item.payload["place"]: item for _, item in offer.chosen(approval)}
    # Tasks that were approved earlier come along by name alone, so that dependencies join the two parts.
    existing = names_on((await load_view(ctx)).board, tasks[0])
    earlier = {place for place, task in enumerate(tasks) if task.name.casefold() in existing} - approved.keys()
    for place in earlier:
        tasks[place] = NewTask(
            tasks[place].name, after=tasks[place].after, issue=tasks[place].issue, source=tasks[place].source
        )
    batch = chosen(tasks, [*approved, *sorted(earlier)])
    ids = await add_tasks(ctx, batch, key=f"{offer.key}-{approval.key}", who=approval.by, issue=offer.issue)
    for item, task_id in zip(approved.values(), ids, strict=False):
        item.result = render.result(item.title, task_id)
    approval.outcome = render.OUTCOME


PLAN = register("plan", Wording(command="/task parse", noun="task", role=Role.WRITE), _apply)
