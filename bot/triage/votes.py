"""Reading the reactions on the confirmation comment into decisions."""

import asyncio

from bot.github.errors import NotFound
from bot.github.events import Comment
from bot.github.reactions import list_reactions
from bot.runtime.context import Context
from bot.runtime.posting import digest, find_comment
from bot.triage.reactions import CHOOSER, Vote, interpret
from bot.triage.state import Triage

COMMENT_KEY = "classification"


async def count_votes(ctx: Context, state: Triage) -> None:
    post = await find_comment(ctx, state.issue.number, COMMENT_KEY)
    if state.proposal is None or post is None or post.deleted or not ctx.config.features.reactions:
        return
    try:
        if state.sending:
            comment = Comment.model_validate(await ctx.github.get(f"/issues/comments/{post.id}"))
            if digest(comment.body) == state.sending[0]:
                state.note_shown(state.sending[1], comment.updated_at)
            state.sending = None
        reactions = await list_reactions(ctx.github, post.id)
    except NotFound:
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
