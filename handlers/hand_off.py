"""Sending the `repository_dispatch` that starts an agent."""

from typing import Any

from bot.github.errors import GitHubError, Moved, ReadOnly, Unavailable
from bot.render.route import not_handed_off
from bot.routing.hand_off import DISPATCH
from bot.runtime.context import Context
from bot.runtime.posting import ensure_comment
from bot.runtime.registry import on_job
from bot.store import routes


@on_job(DISPATCH)
async def dispatch(ctx: Context, payload: dict[str, Any]) -> None:
    """GitHub cannot say whether an event arrived, so after an unknown outcome it goes again, with the same id."""
    task, name = payload["task"], payload["event"]["client_payload"]["id"]
    standing = await ctx.db.read(routes.get_hand_off, ctx.repo.id, task)
    if standing is None or standing.id != name or standing.sent or not ctx.config.routing.hand_off.enabled:
        return
    try:
        await ctx.github.write("POST", "/dispatches", payload["event"])
    except GitHubError as error:
        if isinstance(error, Unavailable | Moved | ReadOnly) or error.status == 401:
            raise
        advice = " The App needs the permission to write contents." if error.status in (403, 404) else ""
        cause = f"GitHub refused the event for task {task}: {error.message}.{advice}"
        await ensure_comment(ctx, payload["asked_on"], f"hand-off-{name}", not_handed_off(cause))
        await ctx.db.write(routes.forget_hand_off, ctx.repo.id, task)
        return
    await ctx.db.write(routes.mark_sent, ctx.repo.id, name)
