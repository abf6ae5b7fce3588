"""Keeping an issue and its tasks in step."""

import asyncio
from dataclasses import replace
from datetime import date
from functools import partial
from uuid import uuid4

from bot.github.events import Issue, IssueEvent
from bot.roles import Role
from bot.route.record import task_route
from bot.routing.hand_off import starts_when_confirmed
from bot.routing.issues import route_of
from bot.runtime.context import Context
from bot.store import tasks
from bot.store.tasks import Closing
from bot.taskflow import agents
from bot.taskflow.changes import change_tasks
from bot.taskflow.view import load_view
from bot.tasks import actions
from bot.tasks.adding import link_issue
from bot.tasks.board import Board
from bot.tasks.from_issue import task_from_issue
from bot.tasks.values import Change, NewTask
from bot.triage.decisions import Decision
from bot.triage.state import Triage, Words


async def task_for(ctx: Context, issue: Issue, words: Words, state: Triage | None) -> NewTask:
    """`words` are those that someone with write access saw."""
    labels = [name for name in issue.label_names if not ctx.config.labels.meaning(name)]
    told = words.title, words.body, issue.user.login
    new = await asyncio.to_thread(task_from_issue, *told, labels, ctx.repo.fixed_text)
    new = replace(new, issue=issue.number, source=issue.html_url or None)
    if state is None or state.proposal is None:
        return new
    workflow = state.workflow if state.label != "unconfirmed" else None
    routing = await route_of(ctx, state, words)
    return replace(
        new, workflow=workflow, ticket=state.proposal.ticket_url, route=task_route(routing) if routing else {}
    )


async def write_back(ctx: Context, state: Triage, decision: Decision, approved: Words) -> None:
    """A decision creates the task once, so one that people drop or delete stays away. Its route may change later."""
    number, who, key = state.issue.number, decision.by or "", f"decision-{state.issue.number}-{decision.id}"
    new = await task_for(ctx, state.issue, approved, state)
    apply = partial(change_tasks, ctx, who=who, issue=number)
    board, _ = await apply(lambda board, today: link_issue(board, new, today), key=key)
    if board.of_issue(number) and link_issue(board, new, date.min):
        board, _ = await apply(lambda board, today: link_issue(board, new, today), key=f"route-{uuid4()}")

    def pick(board: Board, today: date) -> Change:
        own = board.of_issue(number)
        if len(own) == 1 and own[0] in board.ready:
            return actions.pick(board, own[0].id, who, today)
        return Change("", {}, {})

    if await starts_when_confirmed(ctx, state):
        board, picked = await apply(pick, key=f"{key}-pick")
        if picked and (task := board.by_id.get(picked.ids[0])) and task.status == "in_progress":
            await agents.start(ctx, board, task, key=f"{key}-pick", who=who, issue=number)


async def follow_state(ctx: Context, event: IssueEvent) -> None:
    """Closing finishes or archives the issue's tasks, and reopening undoes that."""
    number, who = event.issue.number, event.sender.login
    if not (await load_view(ctx)).board.of_issue(number) or await ctx.role(event.sender) < Role.WRITE:
        return
    issue = Issue.model_validate(await ctx.github.get(f"/issues/{number}"))
    if issue.state != event.issue.state:  # A later event says the opposite, and has its own turn.
        return
    completed = issue.state_reason in (None, "completed")
    closing = await ctx.db.read(tasks.read_closing, ctx.repo.id, number)
    if issue.state == "open" or (closing and closing.completed != completed):
        earlier = dict(closing.earlier) if closing else {}
        await change_tasks(
            ctx,
            lambda board, today: actions.reopen_issue(board, number, earlier, today),
            key=f"reopen-{ctx.job.id}",
            who=who,
            issue=number,
        )
        await ctx.db.write(tasks.save_closing, ctx.repo.id, number, None)
    if issue.state == "closed":
        board, change = await change_tasks(
            ctx,
            lambda board, today: actions.close_issue(board, number, completed, today),
            key=f"close-{ctx.job.id}",
            who=who,
            issue=number,
        )
        await agents.stop(ctx, board, change)
        if change:
            statuses = [(task.id, task.status) for task in Board(change.before).all_tasks]
            await ctx.db.write(tasks.save_closing, ctx.repo.id, number, Closing(completed=completed, earlier=statuses))
