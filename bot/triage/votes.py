"""Reading the reactions on the confirmation comment into decisions."""

import asyncio
from contextlib import suppress

from bot.github.errors import NotFound
from bot.github.events import Comment
from bot.github.reactions import Reaction, list_reactions
from bot.runtime.context import Context
from bot.runtime.posting import digest, find_comment
from bot.triage.reactions import CHOOSER, Vote, interpret
from bot.triage.state import Triage

COMMENT_KEY = "classification"


async def count_votes(ctx: Context, state: Triage, replaced_at: float | None = None) -> None:
    """`replaced_at` if we have just edited the comment. Nobody reads a new proposal within its first second."""
    post = await find_comment(ctx, state.issue.number, COMMENT_KEY)
    sent, reactions = state.sending, []
    if state.proposal and post and not post.deleted and ctx.config.features.reactions:
        with suppress(NotFound):
            if sent and replaced_at is None:
                comment = Comment.model_validate(await ctx.github.get(f"/issues/comments/{post.id}"))
                if digest(comment.body) == sent[0]:
                    replaced_at = comment.updated_at
            reactions = await list_reactions(ctx.github, post.id)
    if sent and replaced_at is not None:
        await _count(ctx, state, [reaction for reaction in reactions if reaction.created_at <= replaced_at])
        state.note_shown(sent[1], replaced_at)
    state.sending = None
    await _count(ctx, state, reactions)


async def _count(ctx: Context, state: Triage, reactions: list[Reaction]) -> None:
    if state.proposal is None:
        return
    shown = state.outdated or state.proposal
    current = [
        reaction
        for reaction in reactions
        if reaction.content in ("+1", "-1", *CHOOSER)
        and reaction.id not in state.old_reactions
        and reaction.created_at >= state.shown_at
    ]
    voters = list({reaction.user for reaction in current if reaction.id not in state.seen_reactions})
    roles = dict(zip(voters, await asyncio.gather(*(ctx.role(user, state.issue) for user in voters)), strict=True))
    votes = [
        Vote(
            each.id,
            each.content,
            each.user.login,
            roles[each.user],
            each.created_at,
            each.id not in state.seen_reactions,
        )
        for each in current
        if each.user in roles
    ]
    decisions = list(interpret(votes, state.offered(shown), state.shows_chooser(shown), shown.result.task_type))
    for decision in decisions:
        state.decide(decision, shown.words)
    state.seen_reactions |= {reaction.id for reaction in reactions}
    if decisions and state.is_decided:  # It holds for the words that they saw.
        state.proposal, state.outdated = shown, None
