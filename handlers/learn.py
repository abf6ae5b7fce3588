"""Maintainers decide types and set labels, and the bot learns from both."""

from typing import Any

from bot.github.events import IssueEvent, PushEvent
from bot.learning import labels, types
from bot.learning.labels import LEARN_LABELS
from bot.roles import Role
from bot.runtime.context import Context, Services
from bot.runtime.registry import on_erase, on_event, on_job
from bot.store import learning
from bot.triage.settle import on_decision
from bot.triage.state import Triage

APPLY_LABELS = "apply-learned-labels"


@on_decision
async def learn_from_decision(ctx: Context, state: Triage) -> None:
    if types.is_learning(ctx) and state.decision and state.decision.role >= Role.TRIAGE:
        await types.schedule_adapting(ctx)


@on_job(types.ADAPT)
async def adapt(ctx: Context, payload: dict[str, Any]) -> None:
    await types.adapt(ctx)


@on_event("issues", "opened")
async def label_new_issue(ctx: Context, event: IssueEvent) -> None:
    issue, config = event.issue, ctx.config
    if not config.learn_labels or config.ignores(issue.title, issue.user.login, issue.label_names):
        return
    if await labels.is_due(ctx):
        await ctx.schedule(LEARN_LABELS, lane=LEARN_LABELS)
    if (not issue.user.is_bot or config.trusts(issue.user.login)) and await labels.suggested_labels(ctx, issue):
        await ctx.schedule(APPLY_LABELS, {"issue": issue.number}, issue=issue.number)


@on_job(APPLY_LABELS)
async def apply_labels(ctx: Context, payload: dict[str, Any]) -> None:
    await labels.apply_labels(ctx, payload["issue"])


@on_event("issues", "labeled", "unlabeled")
async def follow_judgement(ctx: Context, event: IssueEvent) -> None:
    if event.label and ctx.config.learn_labels and not event.sender.is_bot:
        await ctx.db.write(learning.forget_guess, ctx.repo.id, event.issue.number, event.label.name)


@on_event("push")
async def follow_config(ctx: Context, event: PushEvent) -> None:
    if event.is_to_default_branch and await labels.is_due(ctx):
        await ctx.schedule(LEARN_LABELS, lane=LEARN_LABELS)


@on_job(LEARN_LABELS, for_new_repositories=True)
async def learn_labels(ctx: Context, payload: dict[str, Any]) -> None:
    await labels.learn_from_history(ctx)


@on_erase
async def forget_models(services: Services, repository_id: int) -> None:
    types.adaptations.forget(repository_id)
    labels.labellers.forget(repository_id)
