"""Creating a comment or an issue exactly once, whatever crashes or times out.

The intent is stored first. Only when an earlier attempt's outcome is unknown do we look for our marker.
GitHub has no idempotency keys, so a request that we gave up on may still take effect after that look. Hence we wait
until GitHub has given up on it too, and look for twins once more after sending again.
"""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import blake2s
from typing import Any

import sqlalchemy as sa

from bot.errors import Later
from bot.github.errors import DryRun, GitHubError, NotFound
from bot.render.escape import COMMENT_LIMIT, shorten
from bot.runtime.context import Context
from bot.runtime.registry import Command
from bot.store import jobs, posts
from bot.store.posts import Place, Post

REMOVE_TWINS = "remove-twins"
CLOCK_MARGIN_SECONDS = 600
LANDING_SECONDS = 10  # GitHub ends a request that takes longer.
STILL_ON_ITS_WAY = (0, 504)  # no answer, or only a gateway's


def marked(key: str, body: str) -> str:
    marker = _marker(key)
    return f"{shorten(body, COMMENT_LIMIT - len(marker) - 2)}\n\n{marker}"


async def find_comment(ctx: Context, issue: int, key: str) -> Post | None:
    """Our comment with that key, if it was posted. Costs an API call only while that is unknown: people may see it."""
    place = Place(ctx.repo.id, issue, key)
    known = await ctx.db.look_up(posts.outcome, place)
    if not isinstance(known, float):
        return known
    if (found := await anext(_copies(ctx, place, known), None)) is None:
        return None
    await ctx.db.write(posts.save, place, post := _post(found, place))
    return post


async def ensure_comment(
    ctx: Context, issue: int, key: str, body: str, *, revive: bool = False, force: bool = False
) -> Post:
    """Make our comment `key` on the issue say `body`. One that a person deleted stays deleted, unless `revive`.

    An edit is skipped when we wrote the same text last; `force` is for a comment that a person may have changed.
    """
    place, body = Place(ctx.repo.id, issue, key), marked(key, body)
    post = await _create_once(ctx, place, {"body": body})
    if not post.deleted and (force or post.digest != digest(body)):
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
        post = await _create_once(ctx, place, {"body": body})
    return post


async def expect_comment(ctx: Context, issue: int, key: str, since: float) -> None:
    """Our comment may be there already, so that `ensure_comment` looks for it first."""
    await ctx.db.write(posts.intend, Place(ctx.repo.id, issue, key), since)


async def withdraw_comment(ctx: Context, issue: int, key: str) -> None:
    if post := await find_comment(ctx, issue, key):
        with suppress(NotFound):
            await ctx.github.write("DELETE", f"/issues/comments/{post.id}")
        await ctx.db.write(posts.forget, Place(ctx.repo.id, issue, key))


async def ensure_issue(ctx: Context, key: str, title: str, body: str, **fields: Any) -> Post:
    """Create the issue `key` of this repository, unless we have. `fields` go to GitHub as they are."""
    content = {"title": title, "body": marked(key, body), **fields}
    return await _create_once(ctx, Place(ctx.repo.id, 0, key), content)


async def reply(ctx: Context, command: Command, body: str) -> Post:
    """The one answer to a command. A retry does not change it."""
    place = Place(ctx.repo.id, command.issue.number, f"reply-{command.key}")
    return await _create_once(ctx, place, {"body": marked(place.key, body)})


async def _create_once(ctx: Context, place: Place, content: dict[str, Any]) -> Post:
    if ctx.config.dry_run:
        raise DryRun(f"POST {_path(place)}")
    earlier = await ctx.db.write(posts.intend, place)
    if isinstance(earlier, Post):
        return earlier
    created = None if earlier is None else await _landed(ctx, place, earlier)
    if created is None:
        if earlier is not None:
            await ctx.db.write(_prepare_resending, ctx, place, earlier)
        try:
            created = await ctx.github.write("POST", _path(place), content)
        except (Later, GitHubError) as error:
            if isinstance(error, Later) and earlier is None:  # Nothing was created, so the next attempt need not look.
                await ctx.db.write(posts.forget, place)
            else:
                may_land = isinstance(error, GitHubError) and error.status in STILL_ON_ITS_WAY
                await ctx.db.write(posts.note_attempt, place, time.time() - (0 if may_land else LANDING_SECONDS))
            raise
    post = _post(created, place)
    await ctx.db.write(posts.save, place, post)
    return post


async def _landed(ctx: Context, place: Place, sent_at: float) -> Any:
    """What the last attempt created, if anything."""
    while True:
        wait = min(sent_at + LANDING_SECONDS - time.time(), LANDING_SECONDS)
        if (found := await anext(_copies(ctx, place, sent_at), None)) or wait <= 0:
            return found
        await asyncio.sleep(wait)
        sent_at = min(sent_at, time.time() - LANDING_SECONDS)


def _prepare_resending(db: sa.Connection, ctx: Context, place: Place, earlier: float) -> None:
    posts.note_attempt(db, place, time.time())
    payload = {"issue": place.issue, "key": place.key, "since": earlier}
    delay = 3 * ctx.services.settings.github_timeout_seconds
    owner = ctx.repo.installation_id, ctx.repo.id
    jobs.add(db, jobs.follow_up(REMOVE_TWINS, *owner, payload, issue=place.issue, key=place.key, delay=delay))


async def remove_twins(ctx: Context, issue: int, key: str, since: float) -> None:
    place = Place(ctx.repo.id, issue, key)
    if (post := await ctx.db.read(posts.get, place)) is None:
        return
    for twin in [item async for item in _copies(ctx, place, since) if item["id"] != post.id]:
        if issue:
            await ctx.github.write("DELETE", f"/issues/comments/{twin['id']}", urgent=True)
        elif twin["state"] == "open":  # An App cannot delete an issue.
            closed = {"state": "closed", "state_reason": "not_planned", "body": f"Duplicate of #{post.number}"}
            await ctx.github.write("PATCH", f"/issues/{twin['number']}", closed, urgent=True)


async def _copies(ctx: Context, place: Place, sent_at: float) -> AsyncIterator[Any]:
    since = datetime.fromtimestamp(sent_at - CLOCK_MARGIN_SECONDS, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    login, marker = await ctx.services.github.login(), _marker(place.key)
    async for item in ctx.github.items(_path(place), since=since, **({} if place.issue else {"state": "all"})):
        if (item["user"] or {}).get("login") == login and (item["body"] or "").rstrip().endswith(marker):
            yield item


def _path(place: Place) -> str:
    return f"/issues/{place.issue}/comments" if place.issue else "/issues"


def _post(item: Any, place: Place) -> Post:
    written_at = datetime.fromisoformat(item["updated_at"]).timestamp()
    number = place.issue or item["number"]
    return Post(item["id"], item["node_id"], number, item["html_url"], digest(item["body"] or ""), written_at)


def _marker(key: str) -> str:
    return f"<!-- triagist:{key} -->"


def digest(body: str) -> str:
    return blake2s(body.encode(), digest_size=12).hexdigest()
