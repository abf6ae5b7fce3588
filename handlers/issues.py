"""Someone opens, edits, closes or deletes an issue."""

from typing import Any

from bot.github.events import IssueEvent
from bot.runtime.context import Context
from bot.runtime.posting import LANDING_SECONDS, expect_comment
from bot.runtime.registry import on_event, on_job
from bot.store.erase import erase_issue
from bot.triage.assess import assess, is_wanted, reassess_if_changed
from bot.triage.settle import SETTLE, settle
from bot.triage.tracking import is_tracked, load, observe
from bot.triage.votes import COMMENT_KEY, count_votes


@on_event("issues", "opened")
async def classify_new_issue(ctx: Context, event: IssueEvent) -> None:
    author = event.issue.user
    if not is_wanted(ctx, event.issue) or (author.is_bot and not ctx.config.trusts(author.login)):
        return
    if author.login == await ctx.services.github.login():
        return
    state = await observe(ctx, event)
    if state.proposal is None:
        old_issue = event.changes.old_issue if event.changes else None
        if old_issue:  # Our comment came along, and its reactions are for the old one.
            await expect_comment(ctx, event.issue.number, COMMENT_KEY, event.issue.created_at - LANDING_SECONDS)
            state.shown_at = ctx.job.created_at
        await assess(ctx, state, is_new=True, transferred_from=old_issue)
    await settle(ctx, state)


@on_event("issues", "edited", "closed", "reopened", "locked", "unlocked")
async def follow_issue(ctx: Context, event: IssueEvent) -> None:
    state = await observe(ctx, event)
    if not is_tracked(state):
        return
    if event.action in ("closed", "locked"):  # The last chance for a reaction that we have not polled yet.
        await count_votes(ctx, state)
    await reassess_if_changed(ctx, state)
    await settle(ctx, state)


@on_event("issues", "deleted", "transferred")
async def forget_issue(ctx: Context, event: IssueEvent) -> None:
    await ctx.db.write(erase_issue, ctx.repo.id, event.issue.number)


@on_job(SETTLE)
async def settle_later(ctx: Context, payload: dict[str, Any]) -> None:
    if state := await load(ctx, payload["issue"]):
        await settle(ctx, state, revive=payload.get("revive", False))
