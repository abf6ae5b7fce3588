"""Creating a comment or an issue exactly once, whatever crashes or times out.

The intent is stored first. Only when an earlier attempt's outcome is unknown do we look for our marker.
"""

from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import blake2s
from typing import Any

from bot.errors import Later
from bot.github.errors import DryRun, NotFound
from bot.render.escape import COMMENT_LIMIT, shorten
from bot.runtime.context import Context
from bot.runtime.registry import Command
from bot.store import posts
from bot.store.posts import Place, Post

CLOCK_MARGIN_SECONDS = 600


def marked(key: str, body: str) -> str:
    marker = _marker(key)
    return f"{shorten(body, COMMENT_LIMIT - len(marker) - 2)}\n\n{marker}"


async def find_comment(ctx: Context, issue: int, key: str) -> Post | None:
    """Our comment with that key, if it was posted. Costs no API call."""
    return await ctx.db.read(posts.get, Place(ctx.repo.id, issue, key))


async def ensure_comment(
    ctx: Context, issue: int, key: str, body: str, *, revive: bool = False, force: bool = False
) -> Post:
    """Make our comment `key` on the issue say `body`. One that a person deleted stays deleted, unless `revive`.

    An edit is skipped when we wrote the same text last; `force` is for a comment that a person may have changed.
    """
    place, body = Place(ctx.repo.id, issue, key), marked(key, body)
    post = await _create_once(ctx, place, f"/issues/{issue}/comments", {"body": body})
    if not post.deleted and (force or post.digest != _digest(body)):
        await ctx.db.write(posts.save, place, replace(post, digest=None))  # Until the edit is known to be there.
        try:
            post = _post(
                await ctx.github.write("PATCH", f"/issues/comments/{post.id}", {"body": body}, urgent=True), place
            )
        except NotFound:
            post = replace(post, deleted=True)
        await ctx.db.write(posts.save, place, post)
    if post.deleted and revive:
        await ctx.db.write(posts.forget, place)
        post = await _create_once(ctx, place, f"/issues/{issue}/comments", {"body": body})
    return post


async def withdraw_comment(ctx: Context, issue: int, key: str) -> None:
    if post := await find_comment(ctx, issue, key):
        with suppress(NotFound):
            await ctx.github.write("DELETE", f"/issues/comments/{post.id}")
        await ctx.db.write(posts.forget, Place(ctx.repo.id, issue, key))


async def ensure_issue(ctx: Context, key: str, title: str, body: str, **fields: Any) -> Post:
    """Create the issue `key` of this repository, unless we have. `fields` go to GitHub as they are."""
    content = {"title": title, "body": marked(key, body), **fields}
    return await _create_once(ctx, Place(ctx.repo.id, 0, key), "/issues", content)


async def reply(ctx: Context, command: Command, body: str) -> Post:
    """The one answer to a command. A retry does not change it."""
    place = Place(ctx.repo.id, command.issue.number, f"reply-{command.key}")
    return await _create_once(ctx, place, f"/issues/{place.issue}/comments", {"body": marked(place.key, body)})


async def _create_once(ctx: Context, place: Place, path: str, content: dict[str, Any]) -> Post:
    if ctx.config.dry_run:
        raise DryRun(f"POST {path}")
    earlier = await ctx.db.write(posts.intend, place)
    if isinstance(earlier, Post):
        return earlier
    created = None if earlier is None else await _look_for(ctx, place, path, earlier)
    if created is None:
        try:
            created = await ctx.github.write("POST", path, content)
        except Later:
            if earlier is None:  # Nothing was created, so the next attempt need not look.
                await ctx.db.write(posts.forget, place)
            raise
    post = _post(created, place)
    await ctx.db.write(posts.save, place, post)
    return post


async def _look_for(ctx: Context, place: Place, path: str, intended_at: float) -> Any:
    since = datetime.fromtimestamp(intended_at - CLOCK_MARGIN_SECONDS, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    login, marker = await ctx.services.github.login(), _marker(place.key)
    candidates: AsyncIterator[Any] = ctx.github.items(path, since=since, **({} if place.issue else {"state": "all"}))
    async for item in candidates:
        if (item["user"] or {}).get("login") == login and (item["body"] or "").rstrip().endswith(marker):
            return item
    return None


def _post(item: Any, place: Place) -> Post:
    written_at = datetime.fromisoformat(item["updated_at"]).timestamp()
    number = place.issue or item["number"]
    return Post(item["id"], item["node_id"], number, item["html_url"], _digest(item["body"] or ""), written_at)


def _marker(key: str) -> str:
    return f"<!-- triagist:{key} -->"


def _digest(body: str) -> str:
    return blake2s(body.encode(), digest_size=12).hexdigest()
