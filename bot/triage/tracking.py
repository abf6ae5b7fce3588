"""Loading an issue's state and bringing it up to date with an event, in whatever order events come."""

import time
from dataclasses import replace

from bot.github.events import Issue, IssueEvent
from bot.runtime.context import Context
from bot.store import issues
from bot.triage.decisions import Decision
from bot.triage.state import Triage

REDELIVERY_SECONDS = 7 * 24 * 3600


async def load(ctx: Context, number: int) -> Triage | None:
    return await ctx.db.look_up(issues.get, ctx.repo.id, number)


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


async def order_label_changes(ctx: Context, state: Triage, at: float) -> None:
    """Webhooks come in any order, and only the issue's history tells which change within one second was the last."""
    tied = [decision for decision in state.decisions if decision.means == "label" and decision.at == at]
    if len(tied) < 2:
        return
    history = [
        (each["event"], ctx.config.labels.meaning(each["label"]["name"]))
        async for each in ctx.github.items(f"/issues/{state.issue.number}/events")
        if each.get("label") and (each["actor"] or {}).get("login") in {decision.by for decision in tied}
    ]
    places = {change: place for place, change in enumerate(history)}

    def place(decision: Decision) -> int:
        meaning = "unconfirmed" if decision.action == "reject" else decision.workflow or "unconfirmed"
        return places.get(("unlabeled" if decision.action == "unlabel" else "labeled", meaning), len(history))

    order = max(decision.order for decision in tied)
    others = [decision for decision in state.decisions if decision not in tied]
    state.decisions = others + [replace(decision, order=order) for decision in sorted(tied, key=place)]


def is_tracked(state: Triage) -> bool:
    """We classified it, or its `opened` event may still come. Older issues are left alone until someone asks."""
    return state.proposal is not None or state.issue.created_at > time.time() - REDELIVERY_SECONDS


def _essence(issue: Issue) -> tuple[object, ...]:
    return issue.title, issue.body, issue.state, issue.locked
