"""A comment holds commands: check who sent them, run them, and acknowledge them."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from bot.classify.choices import read_choice
from bot.errors import Later, UserError
from bot.github.errors import NotFound, Unavailable
from bot.github.events import CommentEvent
from bot.github.reactions import react
from bot.render import answers
from bot.render.spans import with_code
from bot.roles import Role
from bot.runtime import registry
from bot.runtime.context import Context
from bot.runtime.posting import ensure_comment, find_comment, reply, withdraw_comment
from bot.runtime.registry import Command, on_command, on_event, on_job
from bot.runtime.runner import COMMAND_FAILED
from bot.store import buckets, posts, watches
from bot.store.buckets import Limit
from bot.text.commands import HELP, MAX_COMMANDS, MENTION, Call, find_calls

ACKNOWLEDGE, TELL_OF_FLOOD = "acknowledge", "tell-of-flood"
MAINTAINERS_LIMIT = Limit(burst=60, seconds_per_token=5)
AUTHORS_LIMIT = Limit(burst=10, seconds_per_token=120)
ON_PULL_REQUESTS = ("task", HELP, MENTION)


@on_event("issue_comment", "created", "edited")
async def run_commands(ctx: Context, event: CommentEvent) -> None:
    calls = await _new_calls(ctx, event)
    if not calls or (role := await ctx.role(event.comment.user, event.issue)) < Role.AUTHOR:
        return
    if len(calls) > MAX_COMMANDS or await _is_flooding(ctx, event, role):
        # As a job of its own, since near the write limit it would hold back other people's events on this issue.
        flooder = {"issue": event.issue.number, "login": event.comment.user.login}
        await ctx.schedule(TELL_OF_FLOOD, flooder, issue=event.issue.number, key=event.comment.user.login)
        return
    asked = replace(ctx, origin={"issue": event.issue.number, "comment_id": event.comment.id})
    unanswered = [await _run(asked, event, role, index, call) for index, call in calls.items()]
    if any(unanswered):
        payload = {"comment_id": event.comment.id}
        try:
            await acknowledge(ctx, payload)
        except (Later, Unavailable):
            await ctx.schedule(ACKNOWLEDGE, payload, issue=event.issue.number, key=str(event.comment.id), delay=1)


async def _run(ctx: Context, event: CommentEvent, role: Role, index: int, call: Call) -> bool:
    """True if it worked without an answer, and so needs a reaction."""
    entry, number = registry.commands[call.name], event.issue.number
    if call.mistyped_as:
        refusal = answers.did_you_mean(f"/{call.mistyped_as}", f"/{call.name}")
    elif role < entry.role:
        refusal = answers.not_allowed(call.name, entry.role)
    else:
        try:
            answered = await entry.run(
                ctx, Command(call.arguments, call.text, role, f"{event.comment.id}-{index}", event)
            )
        except UserError as error:
            refusal = with_code(str(error), 1000)
        else:
            if event.action == "edited":
                await withdraw_comment(ctx, number, _refusal_key(event, index))
            return not answered
    await ensure_comment(ctx, number, _refusal_key(event, index), refusal)
    return False


def _refusal_key(event: CommentEvent, index: int) -> str:
    return f"refusal-{event.comment.id}-{index}"


async def _new_calls(ctx: Context, event: CommentEvent) -> dict[int, Call]:
    """An edit runs nothing a second time. It counts when its author adds a command, or mends one."""
    calls = dict(enumerate(await _calls(ctx, event, event.comment.body)))
    if event.action == "created" or not calls:
        return calls
    if event.sender != event.comment.user or not (event.changes and event.changes.body):
        return {}
    earlier = await _calls(ctx, event, event.changes.body.text)

    async def counts(index: int, call: Call) -> bool:
        if index >= len(earlier):
            return call.name not in {old.name for old in earlier}
        if call.name == earlier[index].name == "classify" and _names_another_type(call, earlier):
            return True
        return await find_comment(ctx, event.issue.number, _refusal_key(event, index)) is not None

    return {index: call for index, call in calls.items() if call not in earlier and await counts(index, call)}


def _names_another_type(call: Call, earlier: list[Call]) -> bool:
    with suppress(UserError):
        return read_choice(call.text) not in (None, *(read_choice(old.text) for old in earlier))
    return False


async def _calls(ctx: Context, event: CommentEvent, body: str) -> list[Call]:
    names = {HELP, (await ctx.services.github.login()).removesuffix("[bot]").lower()}
    return find_calls(body, ON_PULL_REQUESTS if event.issue.pull_request else registry.commands, names)


async def _is_flooding(ctx: Context, event: CommentEvent, role: Role) -> bool:
    limit = MAINTAINERS_LIMIT if role >= Role.TRIAGE else AUTHORS_LIMIT
    name = f"commands:{event.comment.user.login}"
    return not await ctx.db.write(buckets.admit, ctx.repo.installation_id, name, limit, ctx.job.id)


@on_job(TELL_OF_FLOOD)
async def tell_of_flood(ctx: Context, payload: dict[str, Any]) -> None:
    await ensure_comment(ctx, payload["issue"], f"flood-{payload['login']}", answers.too_many_commands())


@on_job(ACKNOWLEDGE)
async def acknowledge(ctx: Context, payload: dict[str, Any]) -> None:
    with suppress(NotFound):
        await react(ctx.github, payload["comment_id"], "+1")


@on_job(COMMAND_FAILED)
async def tell_of_failure(ctx: Context, payload: dict[str, Any]) -> None:
    """The payload has the comment's event if that failed, or else the place of the command whose follow-up did."""
    if "event" in payload:
        event = CommentEvent.model_validate(payload["event"])
        if not await _new_calls(ctx, event) or await ctx.role(event.comment.user, event.issue) < Role.AUTHOR:
            return
        payload = payload | {"issue": event.issue.number, "comment_id": event.comment.id}
    key = f"failed-{payload['comment_id']}"
    await ensure_comment(ctx, payload["issue"], key, answers.command_failed(payload["cause"]))


@on_event("issue_comment", "deleted")
async def notice_deletion(ctx: Context, event: CommentEvent) -> None:
    if event.comment.user.is_bot:
        await ctx.db.write(posts.mark_deleted, ctx.repo.id, event.issue.number, event.comment.id)
        await ctx.db.write(watches.stop, ctx.repo.id, event.issue.number, event.comment.id)
    for index in range(len(await _calls(ctx, event, event.comment.body))):
        await withdraw_comment(ctx, event.issue.number, _refusal_key(event, index))


@on_command(HELP, Role.AUTHOR, {})
async def show_help(ctx: Context, command: Command) -> bool:
    entries = sorted(registry.commands.items(), key=lambda each: (each[0] == MENTION, each[0]))
    await reply(ctx, command, answers.help_tables([entry.usage for name, entry in entries if name != HELP]))
    return True
