"""Offering a list, hearing the answer, and having the approved part made. All of it runs in the issue's lane."""

import math
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from bot.approval.offer import Approval, Choice, Item, Offer, Wording
from bot.approval.requests import read_numbers, read_request
from bot.errors import UserError
from bot.github.errors import DryRun, GitHubError, ReadOnly
from bot.github.events import Comment
from bot.github.reactions import list_reactions
from bot.render import answers, escape
from bot.render.offer import PUT_BACK, offer_comment, read_comment, size_of
from bot.render.spans import with_code
from bot.runtime.context import Context
from bot.runtime.posting import ensure_comment, find_comment
from bot.runtime.registry import Command
from bot.runtime.watcher import unwatch, watch
from bot.store import jobs, offers
from bot.store.posts import Post

SETTLE, VOTES = "offer", "offer-votes"
MOST_ITEMS = 50
_ROOM = 52_000  # of a comment's 65,536 characters; links take the place of titles later

Apply = Callable[[Context, Offer, Approval], Awaitable[None]]


@dataclass(frozen=True)
class Kind:
    name: str
    wording: Wording
    apply: Apply


kinds: dict[str, Kind] = {}


def register(name: str, wording: Wording, apply: Apply) -> Kind:
    """`apply` makes the approved items and sets each one's `result`. It may run again from its start."""
    kinds[name] = Kind(name, wording, apply)
    return kinds[name]


def fitting(items: Iterable[Item]) -> list[Item]:
    """As many from the start as one comment holds."""
    kept: list[Item] = []
    room = _ROOM
    for item in items:
        room -= size_of(item)
        if room < 0 or len(kept) == MOST_ITEMS:
            break
        kept.append(item)
    return kept


def new_offer(kind: Kind, command: Command, heading: str, items: list[Item], **more: Any) -> Offer:
    return Offer(
        kind=kind.name,
        key=_key(command),
        issue=command.issue.number,
        requested_by=command.user.login,
        wording=kind.wording,
        heading=heading,
        items=items,
        **more,
    )


async def present(ctx: Context, offer: Offer) -> None:
    if ctx.config.dry_run:
        raise DryRun(f"offer {len(offer.items)} items")
    offer.takes_reactions &= ctx.config.features.reactions
    await settle(ctx, offer)


async def handled(ctx: Context, kind: Kind, command: Command) -> bool:
    """Deal with `create`, `cancel` and the retry of a command that has made its offer. False for anything else."""
    known = await offers_on(ctx, command.issue.number, kind)
    if ours := next((offer for offer in known if offer.key == _key(command)), None):
        await settle(ctx, ours)
        return True
    if (request := read_request(command.arguments)) is None:
        return False
    offer, post = await _last_seen(ctx, kind, known, command)
    if await hear_reactions(ctx, offer, post, until=command.event.comment.updated_at):  # It came first, unpolled.
        await settle(ctx, offer, force=True)
    is_own = request.cancels and command.user.login == offer.requested_by and not offer.approvals
    if command.role < kind.wording.role and not is_own:
        raise UserError(
            answers.not_allowed(
                f"{kind.wording.command[1:]} {'cancel' if request.cancels else 'create'}", kind.wording.role
            )
        )
    if request.cancels:
        offer.dismissed_by = offer.dismissed_by or command.user.login
    elif offer.dismissed_by:
        raise UserError(f"That list was dismissed. Run `{kind.wording.command}` for a new one.")
    elif not any(approval.key == command.key for approval in offer.approvals):
        numbers = read_numbers(request.selection, len(offer.items)) if request.selection else None
        if (seen := await choice_seen(ctx, offer, post, command.event.comment.updated_at)) is not None:
            if numbers is None and not seen.ticked and not offer.approvals:
                raise UserError(f"Nothing is ticked. Name the items, as in `{kind.wording.command} create 1`.")
            offer.approve(command.key, command.user.login, command.role, numbers or seen.ticked, seen.titles)
    await settle(ctx, offer, force=True)
    return True


async def hear_reactions(ctx: Context, offer: Offer, post: Post, until: float = math.inf) -> bool:
    """True if one of them answered the offer."""
    is_answered = False
    for reaction in await list_reactions(ctx.github, post.id) if offer.takes_reactions else ():
        if reaction.content not in ("+1", "-1") or reaction.id in offer.seen_reactions or reaction.created_at > until:
            continue
        offer.seen_reactions.add(reaction.id)
        if (
            offer.dismissed_by
            or not offer.takes_reactions
            or (role := await ctx.role(reaction.user)) < offer.wording.role
        ):
            continue
        is_answered = True
        if reaction.content == "-1":
            offer.dismissed_by = reaction.user.login
        elif seen := await choice_seen(ctx, offer, post, reaction.created_at):
            offer.approve(f"reaction-{reaction.id}", reaction.user.login, role, seen.ticked, seen.titles)
            offer.notice = "" if seen.ticked else "Nothing was ticked, so nothing was created."
    return is_answered


async def offers_on(ctx: Context, issue: int, kind: Kind | None = None) -> list[Offer]:
    found = await ctx.db.read(offers.on_issue, ctx.repo.id, issue)
    return [offer for offer in found if kind is None or offer.kind == kind.name]


async def offer_in(ctx: Context, issue: int, comment_id: int) -> tuple[Offer, Post] | None:
    for offer in await offers_on(ctx, issue):
        if (post := await find_comment(ctx, issue, offer.key)) and post.id == comment_id:
            return offer, post
    return None


async def standing_marks(ctx: Context, issue: int, kinds: Sequence[Kind]) -> dict[str, str]:
    """The marks of the items that were approved or are still on offer, each with the address of its list."""
    marks: dict[str, str] = {}
    for offer in await offers_on(ctx, issue):
        if offer.kind in [kind.name for kind in kinds]:
            post = await find_comment(ctx, issue, offer.key)
            is_gone = offer.dismissed_by or (post and post.deleted)
            for number, item in enumerate(offer.items, 1):
                if item.result or not is_gone or (number in offer.approved and not offer.dismissed_by):
                    marks |= dict.fromkeys(item.marks, post.url if post and not post.deleted else "")
    return marks


async def choice_seen(ctx: Context, offer: Offer, post: Post, at: float) -> Choice | None:
    """What the comment showed at that time. None if someone has changed more of it than boxes and titles."""
    comment = Comment.model_validate(await ctx.github.get(f"/issues/comments/{post.id}"))
    now = read_comment(offer, comment.body, comment.updated_at)
    offer.record(now.choice)
    then = now.choice if comment.updated_at <= at else offer.choice_at(at)
    if not (now.is_intact and then.is_intact) and not offer.approvals:
        offer.notice = PUT_BACK
        return None
    # We may not have heard of every edit, so an item must still be ticked as well.
    return Choice(ticked=then.ticked & now.choice.ticked, titles=then.titles)


async def settle(ctx: Context, offer: Offer, *, force: bool = False) -> None:
    """Store the offer, and have its approvals applied and its comment written. `force`: a person may have edited it."""
    await ctx.db.write(_save_and_schedule, ctx, offer, force)


def _save_and_schedule(db: sa.Connection, ctx: Context, offer: Offer, force: bool) -> None:
    offers.save(db, ctx.repo.id, offer)
    payload = {"issue": offer.issue, "key": offer.key, "force": force}
    jobs.add(db, ctx.follow_up(SETTLE, payload, issue=offer.issue, key=offer.key))


async def carry_out(ctx: Context, offer: Offer, force: bool) -> None:
    try:
        for approval in list(offer.approvals):
            if not approval.is_applied and not offer.dismissed_by:
                await _apply(ctx, offer, approval)
    finally:
        await ctx.db.write(offers.save, ctx.repo.id, offer)
    try:
        post = await ensure_comment(ctx, offer.issue, offer.key, offer_comment(offer), force=force)
    except ReadOnly:
        if not offer.approvals and not await find_comment(ctx, offer.issue, offer.key):
            await ctx.db.write(offers.forget, ctx.repo.id, offer)  # Nobody saw it, so its items are still new.
        raise
    if offer.takes_reactions and not offer.dismissed_by and not post.deleted:
        await watch(ctx, post, VOTES)
    else:
        await unwatch(ctx, post)


async def _apply(ctx: Context, offer: Offer, approval: Approval) -> None:
    try:
        await kinds[offer.kind].apply(ctx, offer, approval)
    except UserError as error:
        offer.notice = with_code(str(error), 1000)
    except GitHubError as error:
        if type(error) is not GitHubError or error.status == 401:  # The runner knows what to do about the others.
            raise
        offer.notice = f"GitHub refused: {escape.code(error.message)}. Approve the rest again once that is mended."
    else:
        approval.is_applied = True
        return
    approval.numbers = tuple(number for number, item in offer.chosen(approval) if item.result)
    approval.is_applied = True
    if not approval.numbers:
        offer.approvals.remove(approval)


async def _last_seen(ctx: Context, kind: Kind, known: list[Offer], command: Command) -> tuple[Offer, Post]:
    """The newest list that stood above the command."""
    for offer in reversed(known):
        post = await find_comment(ctx, offer.issue, offer.key)
        if post and post.id < command.event.comment.id:
            if post.deleted:
                break
            return offer, post
    raise UserError(f"There is no list here. Run `{kind.wording.command}` first.")


def _key(command: Command) -> str:
    return f"offer-{command.key}"
