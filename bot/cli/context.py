"""`triagist classify --repo`, and references on the command line. The slow imports wait until they are needed."""

import os
import re
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bot.errors import Later, UserError
from bot.text.reading import Reading
from bot.text.references import Reference, linked_references, says_nothing_else
from bot.trackers.ticket import Link, link_to

if TYPE_CHECKING:
    from bot.codebase.index import CodeIndex

CACHE_BYTES = 256 * 1024 * 1024

_REMOTE = re.compile(r"(?:\w+://)?(?:[^@/]+@)?([^/:]+)(?::\d+/|[:/])([\w.-]+/[\w.-]+?)(?:\.git)?/?")


def open_checkout(root: Path) -> "CodeIndex":
    from bot.codebase.cache import IndexCache
    from bot.codebase.checkout import index_checkout

    if not root.is_dir():
        raise UserError(f"{root} is not a folder")
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "triagist", "indexes")
    cache, name = IndexCache(folder, CACHE_BYTES), sha256(os.fsencode(root.resolve())).hexdigest()[:16]
    try:
        cache.prepare()
        index = index_checkout(root, cache.path(name))
        cache.mark_used(name)
        cache.trim()
    except OSError as error:
        raise UserError(f"The index cannot be kept in {folder} ({error.strerror}). Set XDG_CACHE_HOME.") from error
    if not index.has_contents:
        click.echo(f"{root} is too large to read, so only its paths are searched.", err=True)
    return index


def follow_link(reading: Reading, root: Path | None = None) -> Link | None:
    references = linked_references(reading)
    if not references:
        return None
    token = os.environ.get("GH_TOKEN") or os.environ.get("GITHUB_TOKEN")
    has_trackers = any(name.upper().startswith(("TRACKERS", "TICKET_HOSTS")) for name in os.environ)
    # A user who has set nothing up expects no network, unless the reference is all that there is.
    asks_github = bool(token) or says_nothing_else(reading)
    wanted = [found for found in references if (asks_github if found.tracker == "github" else has_trackers)]
    if not wanted:
        if says_nothing_else(reading):
            _report(references[0], "no tracker or host is set up for it")
        return link_to(references[0], None, reading)
    import asyncio

    return asyncio.run(_fetch(wanted, reading, root or Path(), token))


async def _fetch(references: list[Reference], reading: Reading, root: Path, token: str | None) -> Link:
    from bot.github.api import Api, PersonalToken
    from bot.github.connection import Connection
    from bot.settings import from_environment
    from bot.trackers.reach import Reach
    from bot.trackers.settings import UserSettings

    settings = from_environment(UserSettings)
    connection = Connection(settings.github_api_url)
    home, bindings = _origin(root, connection.api_url), tuple(settings.trackers.values())
    reach = Reach(Api(connection, PersonalToken(token)), home, bindings, settings.ticket_hosts, public_only=False)
    try:
        return await reach.follow(references, reading, _report)
    except Later as limit:
        _report(references[0], str(limit))
        return link_to(references[0], None, reading)
    finally:
        await connection.close()


def _origin(root: Path, api_url: str) -> str | None:
    from bot.codebase.checkout import git
    from bot.github.tickets import is_github_address

    url = (git(root, "remote", "get-url", "origin") or "").strip()
    remote = _REMOTE.fullmatch(url)
    if remote is None:
        return None
    site = re.sub("//[^@/]+@", "//", url) if url.startswith("http") else f"https://{remote[1]}"
    return remote[2] if is_github_address(api_url, site) else None


def _report(reference: Reference, cause: str) -> None:
    click.echo(f"Could not read {reference}: {cause}.", err=True)
