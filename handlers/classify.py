"""`/classify`, and an author's answer to our question."""

import re

from bot.classify.choices import Choice, read_choice
from bot.errors import UserError
from bot.github.events import CommentEvent
from bot.render.answers import decision_stands
from bot.roles import Role
from bot.runtime.context import Context
from bot.runtime.posting import reply
from bot.runtime.registry import Command, commands, on_command, on_event
from bot.text.commands import HELP, MENTION, find_calls, own_words
from bot.triage.assess import assess, reassess_if_changed
from bot.triage.decisions import Decision
from bot.triage.settle import settle
from bot.triage.state import Triage, Words
from bot.triage.tracking import observe
from bot.triage.votes import count_votes

USAGE = {
    "/classify <type>": "Choose development, performance, migration, research or product-design",
    "/classify [more context]": "Classify this issue again",
    "/classify accept": "Accept the proposed type",
    "/classify none": "Mark it as a question, not work",
}
_ANY_BOTS_COMMAND = re.compile(r"\s*/[\w-]+(?!\S)")


@on_command("classify", Role.AUTHOR, USAGE)
async def classify(ctx: Context, command: Command) -> bool:
    text = own_words(command.text)
    choice = read_choice(text)
    state = await observe(ctx, command.event)
    if choice:
        await _decide(ctx, state, command, choice)
        return False
    if text:
        state.add(command.event.comment.id, text)
    state.asked = True
    await assess(ctx, state)
    await settle(ctx, state, revive=True)
    if state.decision and state.proposal and state.workflow != state.proposal.result.task_type:
        await reply(ctx, command, decision_stands(state.decision, state.proposal.result))
        return True
    return False


async def _decide(ctx: Context, state: Triage, command: Command, choice: Choice) -> None:
    if state.proposal is None:
        await assess(ctx, state)
    else:  # A reaction that we have not polled yet answers what was on offer until now.
        await count_votes(ctx, state)
    comment = command.event.comment
    workflow = state.offered_at(comment.updated_at) if choice == "accept" else choice
    if workflow is None:
        await settle(ctx, state)
        raise UserError("No type is proposed here. Choose one, as in `/classify development`.")
    chosen = None if workflow == "none" else workflow
    key = f"{command.key}-{comment.updated_at:.0f}-{choice}"  # An edited command is a new decision.
    decision = Decision(
        key, "choose", chosen, command.user.login, command.role, "command", comment.updated_at, comment.id
    )
    state.decide(decision, Words(title=command.issue.title, body=command.issue.body, additions=state.words.additions))
    state.doubt_labels_missing_from(command.issue)
    await settle(ctx, state)
    if state.decision and state.decision.rank > decision.rank and state.workflow != chosen:
        raise UserError("A maintainer has decided this issue's type, and that stands.")


@on_event("issue_comment", "created", "edited", "deleted")
async def hear_answer(ctx: Context, event: CommentEvent) -> None:
    comment = event.comment
    if comment.user.login != event.issue.user.login or _ANY_BOTS_COMMAND.match(comment.body):
        return
    if any(call.name != MENTION for call in find_calls(comment.body, commands, [HELP])):
        return
    state = await observe(ctx, event)
    is_asked = state.proposal and state.proposal.result.question and not state.is_decided
    if comment.id in state.additions or (is_asked and event.action == "created"):
        state.add(comment.id, "" if event.action == "deleted" else own_words(comment.body) or comment.body)
        await reassess_if_changed(ctx, state)
        await settle(ctx, state)
