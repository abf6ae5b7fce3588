"""Someone changes a repository or its config."""

from typing import Any

from bot.github.errors import NotFound
from bot.github.events import RepositoryEvent
from bot.render.answers import CONFIG_REPORT_TITLE, config_report
from bot.runtime.context import Context
from bot.runtime.logs import log
from bot.runtime.posting import ensure_issue, marked
from bot.runtime.registry import on_event, on_job
from bot.runtime.repositories import REPORT_CONFIG, REREAD, read_files
from bot.store import posts
from bot.store.posts import Place


@on_event("push")
@on_event("repository", "renamed", "transferred", "edited", "archived", "unarchived", "privatized", "publicized")
async def keep_up(ctx: Context, event: RepositoryEvent) -> None:
    if event.action in ("edited", "transferred"):  # The default branch or the owner may have changed.
        await ctx.schedule(REREAD)


@on_job(REREAD)
async def reread(ctx: Context, payload: dict[str, Any]) -> None:
    await read_files(ctx.services, ctx.repo, again=True)


@on_job(REPORT_CONFIG)
async def report_config(ctx: Context, payload: dict[str, Any]) -> None:
    """One issue, which is open while the config is broken."""
    place, error = Place(ctx.repo.id, 0, "config"), ctx.repo.config_error
    post = await ctx.db.read(posts.get, place)
    body = config_report(error or "", ctx.repo.config_text is not None)
    if error:
        log.warning("broken config", repository=ctx.repo.full_name)
    if post:
        change = {"state": "open", "body": marked(place.key, body)} if error else {"state": "closed"}
        try:
            await ctx.github.write("PATCH", f"/issues/{post.number}", change)
            return
        except NotFound:
            await ctx.db.write(posts.forget, place)
    if error:
        await ensure_issue(ctx, place.key, CONFIG_REPORT_TITLE, body)
