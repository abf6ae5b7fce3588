"""Someone decides an issue's type with a reaction or a label."""

from dataclasses import replace
from typing import Any

from bot.github.events import IssueEvent
from bot.roles import Role
from bot.runtime.context import Context
from bot.runtime.registry import on_event, on_job
from bot.store import issues
from bot.triage.decisions import Decision
from bot.triage.settle import DECIDED, VOTES, decision_handlers, settle
from bot.triage.tracking import is_tracked, load, observe, order_label_changes
from bot.triage.votes import count_votes

CLOCK_MARGIN_SECONDS = 5


@on_job(VOTES)
async def read_reactions(ctx: Context, payload: dict[str, Any]) -> None:
    if state := await load(ctx, payload["issue"]):
        state.watching = not payload["expired"]
        await count_votes(ctx, state)
        await settle(ctx, state)


@on_event("issues", "labeled", "unlabeled")
async def follow_label(ctx: Context, event: IssueEvent) -> None:
    if event.label is None or (meaning := ctx.config.labels.meaning(event.label.name)) is None:
        return
    state, at = await observe(ctx, event), event.issue.updated_at
    if not is_tracked(state):
        return
    added, name = event.action == "labeled", event.label.name
    state.labels = {known: sure for known, sure in state.labels.items() if known.casefold() != name.casefold()}
    crossed_our_write = at < state.labels_written_at + CLOCK_MARGIN_SECONDS
    if added or crossed_our_write:
        state.labels[name] = not crossed_our_write
    role = await ctx.role(event.sender, event.issue)
    if role < Role.AUTHOR:  # Another bot: no decision, and no fight over the label either.
        await ctx.db.write(issues.save, ctx.repo.id, state)
        return
    await count_votes(ctx, state)  # A reaction that we have not polled yet answers what was on offer until now.
    workflow = None if meaning == "unconfirmed" else meaning
    decision = Decision(f"label-{ctx.job.id}", "choose", workflow, event.sender.login, role, "label", at)
    if not added:
        state.decide(replace(decision, action="unlabel"))
    elif workflow:
        state.decide(decision)
    elif state.proposal and state.label != "unconfirmed":  # Putting that label back asks for the chooser.
        state.decide(replace(decision, action="reject", workflow=state.workflow))
    await order_label_changes(ctx, state, at)
    await settle(ctx, state)


@on_job(DECIDED)
async def announce_decision(ctx: Context, payload: dict[str, Any]) -> None:
    for handler in decision_handlers:
        if state := await load(ctx, payload["issue"]):
            await handler(ctx, state)
