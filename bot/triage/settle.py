"""Making GitHub match an issue's state. Retries, redeliveries and late events all end here."""

import asyncio
import time
from collections.abc import Awaitable, Callable

import sqlalchemy as sa

from bot.errors import Later
from bot.github.errors import Suspended
from bot.github.labels import LabelStyle, add_labels, remove_label
from bot.render.confirmation import confirmation
from bot.roles import Role
from bot.route.values import Routing
from bot.routing.issues import route_of
from bot.routing.labels import match_labels
from bot.runtime.context import Context
from bot.runtime.logs import log
from bot.runtime.pacing import precedence, seconds_to_wait
from bot.runtime.posting import digest, ensure_comment, find_comment, marked
from bot.runtime.watcher import start_watch
from bot.store import issues, jobs, watches
from bot.store.posts import Post
from bot.triage.state import Triage
from bot.triage.votes import COMMENT_KEY, count_votes

SETTLE, VOTES, DECIDED, ASK_OPINION = "settle", "votes", "decided", "ask-opinion"
SECONDS_FOR_SECOND_THOUGHTS = 300

STYLES = {
    "development": LabelStyle("1f883d", "A code change: a fix, a feature or a refactoring"),
    "performance": LabelStyle("bf8700", "Make it faster or leaner"),
    "migration": LabelStyle("8250df", "Move to another technology or version"),
    "research": LabelStyle("0969da", "Investigate, compare or document"),
    "product-design": LabelStyle("bf3989", "Decide what to build"),
    "unconfirmed": LabelStyle("d0d7de", "Waiting for someone to choose the workflow"),
}

DecisionHandler = Callable[[Context, Triage], Awaitable[None]]
decision_handlers: list[DecisionHandler] = []


def on_decision(handler: DecisionHandler) -> DecisionHandler:
    """`handler(ctx, state)` soon after the standing decision changes, in the issue's lane."""
    decision_handlers.append(handler)
    return handler


async def settle(ctx: Context, state: Triage, *, revive: bool = False) -> None:
    """Store the state and write what differs. When writes must wait, the issue's next events need not."""
    try:
        if state.outdated:
            await count_votes(ctx, state)
        with precedence(is_decision=state.decision is not None, is_asked_for=state.asked):
            while (post := await _write(ctx, state, revive)) and state.sending:
                await count_votes(ctx, state, post.written_at)  # Someone may have reacted during that edit.
    except Later as wait:
        if ctx.job.kind == SETTLE or isinstance(wait, Suspended):
            raise
        await ctx.db.write(_save_for_later, ctx, state, wait, revive)


def _save_for_later(db: sa.Connection, ctx: Context, state: Triage, wait: Later, revive: bool) -> None:
    number, delay = state.issue.number, seconds_to_wait(db, ctx.job, wait)
    _save(db, ctx, state)
    jobs.add(db, ctx.follow_up(SETTLE, {"issue": number, "revive": revive}, issue=number, delay=delay))


async def _write(ctx: Context, state: Triage, revive: bool) -> Post | None:
    if state.proposal is None or ctx.config.dry_run or ctx.repo.archived:
        if state.proposal and ctx.config.dry_run:
            log.info("dry run", repository=ctx.repo.full_name, issue=state.issue.number, would_label=state.label)
        await ctx.db.write(issues.save, ctx.repo.id, state)
        return None
    meaning = state.label
    wanted = ctx.config.labels.by_meaning[meaning] if meaning else None
    present = next((name for name in state.labels if wanted and name.casefold() == wanted.casefold()), wanted)
    changes = [name for name in state.labels if name != present]
    if present and not state.labels.get(present):
        changes.append(present)
    state.labels |= dict.fromkeys(changes, False)  # Stored first, since any of these writes may be cut short.
    await ctx.db.write(_save, ctx, state)
    routing = await route_of(ctx, state)
    writes = [
        _match_label(ctx, state, name, STYLES[meaning] if meaning and name == present else None) for name in changes
    ]
    comment, *labelled = await asyncio.gather(
        _match_comment(ctx, state, routing, revive),
        *writes,
        match_labels(ctx, state.issue, routing),
        return_exceptions=True,
    )
    await ctx.db.write(_save, ctx, state, comment if isinstance(comment, Post) else None)
    for outcome in (*labelled, comment):
        if isinstance(outcome, BaseException):
            raise outcome
    return comment if isinstance(comment, Post) else None


async def _match_label(ctx: Context, state: Triage, name: str, style: LabelStyle | None) -> None:
    state.labels_written_at = time.time()
    if style:
        await add_labels(ctx.github, state.issue.number, {name: style})
        state.labels[name] = True
    else:
        await remove_label(ctx.github, state.issue.number, name)
        del state.labels[name]


async def _match_comment(ctx: Context, state: Triage, routing: Routing | None, revive: bool) -> Post | None:
    post = None
    if not state.issue.locked and (
        _wants_comment(ctx, state) or await find_comment(ctx, state.issue.number, COMMENT_KEY)
    ):
        body = confirmation(state, ctx.config, routing)
        if state.outdated and state.proposal:  # Which proposal a reaction is for must be known even after a crash.
            state.sending = digest(marked(COMMENT_KEY, body)), state.proposal
            await ctx.db.write(issues.save, ctx.repo.id, state.model_copy(update={"labels": dict(state.labels)}))
        post = await ensure_comment(ctx, state.issue.number, COMMENT_KEY, body, revive=revive)
    if post is None or post.deleted:
        state.outdated = state.sending = None
    return post


def _wants_comment(ctx: Context, state: Triage) -> bool:
    if ctx.config.comments == "never":
        return False
    is_uncertain = state.label == "unconfirmed" or bool(state.proposal and state.proposal.result.special_case)
    return state.asked or (state.issue.state == "open" and (ctx.config.comments == "always" or is_uncertain))


def _save(db: sa.Connection, ctx: Context, state: Triage, post: Post | None = None) -> None:
    number, decision = state.issue.number, state.decision
    if decision and decision.id != state.announced:
        state.announced = decision.id
        jobs.add(db, ctx.follow_up(DECIDED, {"issue": number}, issue=number))
    if post and state.needs_opinion:  # In a lane of its own, so that no decision waits for the model.
        state.needs_opinion = False
        jobs.add(db, ctx.follow_up(ASK_OPINION, {"issue": number}, key=str(number)))
    issues.save(db, ctx.repo.id, state)
    if post is None:
        return
    if post.deleted or not (state.watching and ctx.config.features.reactions and state.issue.state == "open"):
        watches.stop(db, ctx.repo.id, number, post.id)
    else:
        is_final = decision and state.is_decided and decision.role >= Role.WRITE
        start_watch(db, ctx, post, VOTES, SECONDS_FOR_SECOND_THOUGHTS if is_final else watches.IDLE_SECONDS)
