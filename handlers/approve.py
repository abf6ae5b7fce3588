"""Someone answers a list that we offered, with a reaction or a checkbox."""

from typing import Any

from bot.approval.flow import SETTLE, VOTES, carry_out, hear_reactions, offer_in, offers_on, settle
from bot.github.events import CommentEvent
from bot.render.offer import PUT_BACK, create_is_ticked, read_comment
from bot.runtime.context import Context
from bot.runtime.registry import on_event, on_job
from bot.store import offers


@on_event("issue_comment", "edited")
async def follow_boxes(ctx: Context, event: CommentEvent) -> None:
    comment = event.comment
    if not comment.user.is_bot or not (found := await offer_in(ctx, event.issue.number, comment.id)):
        return
    offer, post = found
    shown = read_comment(offer, comment.body, comment.updated_at)
    offer.record(shown.choice)
    if not shown.create_is_ticked or offer.dismissed_by:
        await ctx.db.write(offers.save, ctx.repo.id, offer)
        return
    was_ticked = event.changes and event.changes.body and create_is_ticked(event.changes.body.text)
    role = await ctx.role(event.sender)
    if role >= offer.wording.role and not was_ticked:
        await hear_reactions(ctx, offer, post, until=comment.updated_at)
        if shown.is_intact:
            offer.approve(f"box-{ctx.job.id}", event.sender.login, role, shown.choice.ticked, shown.choice.titles)
        elif not shown.choice.ticked <= offer.approved:
            offer.notice = PUT_BACK
    await settle(ctx, offer, force=True)


@on_job(VOTES)
async def follow_reactions(ctx: Context, payload: dict[str, Any]) -> None:
    if not (found := await offer_in(ctx, payload["issue"], payload["comment_id"])):
        return
    offer, post = found
    is_answered = await hear_reactions(ctx, offer, post)
    offer.takes_reactions &= not payload["expired"]
    if is_answered or payload["expired"]:
        await settle(ctx, offer, force=True)
    else:
        await ctx.db.write(offers.save, ctx.repo.id, offer)


@on_job(SETTLE)
async def apply_and_show(ctx: Context, payload: dict[str, Any]) -> None:
    for offer in await offers_on(ctx, payload["issue"]):
        if offer.key == payload["key"]:
            await carry_out(ctx, offer, payload["force"])
