"""`/similar`, and the events that keep the duplicate index true."""

from typing import Any

from bot.errors import UserError
from bot.github.events import IssueEvent, PushEvent
from bot.learning import indexes
from bot.learning.duplicates import fill_index, index_issue, nearest_issues
from bot.render.similar import similar_issues
from bot.roles import Role
from bot.runtime.context import Context, Services
from bot.runtime.posting import reply
from bot.runtime.registry import Command, on_command, on_erase, on_event, on_job
from bot.store import similar


@on_command("similar", Role.AUTHOR, {"/similar [words]": "List the issues most like this one, or like those words"})
async def list_similar(ctx: Context, command: Command) -> bool:
    if not ctx.config.features.duplicates:
        raise UserError("Duplicate search is switched off here, by `features.duplicates`.")
    await reply(ctx, command, similar_issues(*await nearest_issues(ctx, command.issue, command.arguments)))
    return True


@on_event("issues", "opened", "edited", "closed", "reopened")
async def follow_text(ctx: Context, event: IssueEvent) -> None:
    await index_issue(ctx, event.issue)


@on_event("issues", "deleted", "transferred")
async def drop_from_index(ctx: Context, event: IssueEvent) -> None:
    await ctx.db.write(similar.save, ctx.repo.id, [similar.Entry.deleted(event.issue.number)])


@on_event("push")
async def follow_switch(ctx: Context, event: PushEvent) -> None:
    if event.is_to_default_branch and event.may_touch(".github/"):
        await ctx.schedule(indexes.FILL, lane=indexes.FILL)


@on_job(indexes.FILL, for_new_repositories=True)
async def fill(ctx: Context, payload: dict[str, Any]) -> None:
    await fill_index(ctx)


@on_erase
async def forget_index(services: Services, repository_id: int) -> None:
    indexes.forget(repository_id)
