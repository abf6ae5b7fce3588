"""Loading an issue's state and bringing it up to date with an event, in whatever order events come."""

import time

from bot.github.events import Issue, IssueEvent
from bot.runtime.context import Context
from bot.store import issues
from bot.triage.state import Triage

REDELIVERY_SECONDS = 7 * 24 * 3600


async def load(ctx: Context, number: int) -> Triage | None:
    return await ctx.db.read(issues.get, ctx.repo.id, number)


async def observe(ctx: Context, event: IssueEvent) -> Triage:
    state, told = await load(ctx, event.issue.number), event.issue
    if state is None:
        labels = {name: True for name in told.label_names if ctx.config.labels.meaning(name)}
        return Triage(issue=told, labels=labels)
    if told.updated_at > state.issue.updated_at:
        state.issue = told
    elif told.updated_at == state.issue.updated_at and _essence(told) != _essence(state.issue):
        # Timestamps are whole seconds, so only GitHub knows which of the two is newer.
        state.issue = Issue.model_validate(await ctx.github.get(f"/issues/{told.number}"))
    return state


def is_tracked(state: Triage) -> bool:
    """We classified it, or its `opened` event may still come. Older issues are left alone until someone asks."""
    return state.proposal is not None or state.issue.created_at > time.time() - REDELIVERY_SECONDS


def _essence(issue: Issue) -> tuple[object, ...]:
    return issue.title, issue.body, issue.state, issue.locked
