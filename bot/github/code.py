"""What an index is built from. Large answers go straight to a file, for the indexing process to parse."""

from datetime import UTC, datetime, timedelta
from typing import IO, Any

import httpx

from bot.codebase.building import TooLarge
from bot.codebase.history import RECENT_COMMITS, RECENT_DAYS
from bot.github.api import RepoApi, segment
from bot.github.errors import GitHubError, Moved

MAX_ARCHIVE_BYTES = 250 * 1024 * 1024
MAX_JSON_BYTES = 16 * 1024 * 1024


async def head_commit(github: RepoApi) -> str | None:
    """Of the default branch. None in an empty repository."""
    try:
        return str((await github.get("/commits", per_page=1))[0]["sha"])
    except GitHubError as error:
        if error.status == 409:
            return None
        raise


async def save_recent_changes(github: RepoApi, commit: str, file: IO[bytes]) -> None:
    """JSON: the changed `files`, or `all_new`, or neither if GitHub cannot tell."""
    since = (datetime.now(UTC) - timedelta(days=RECENT_DAYS)).strftime("%Y-%m-%dT%H:%M:%SZ")
    commits = await github.get("/commits", sha=commit, since=since, per_page=RECENT_COMMITS)
    if not commits or not commits[-1]["parents"]:
        file.write(b'{"all_new": true}' if commits else b'{"files": []}')
        return
    span = f"{segment(commits[-1]['parents'][0]['sha'])}...{segment(commit)}"
    try:
        await _save(await _stream(github, f"/compare/{span}", per_page=1), file, MAX_JSON_BYTES)
    except (TooLarge, GitHubError):  # GitHub gives up on large comparisons.
        file.seek(0)
        file.truncate()
        file.write(b"{}")


async def save_archive(github: RepoApi, commit: str, file: IO[bytes]) -> None:
    try:
        response = await _stream(github, f"/tarball/{segment(commit)}")
    except Moved as moved:
        if moved.status != 302:  # 301: a renamed repository
            raise
        # The link is signed and on another host, so the token stays here.
        response = await github.api.connection.send("GET", moved.location, None, stream=True)
    await _save(response, file, MAX_ARCHIVE_BYTES)


async def save_tree(github: RepoApi, commit: str, file: IO[bytes]) -> None:
    await _save(await _stream(github, f"/git/trees/{segment(commit)}", recursive=1), file, 2 * MAX_JSON_BYTES)


async def _stream(github: RepoApi, path: str, **params: Any) -> httpx.Response:
    return await github.request("GET", path, params=params or None, stream=True)


async def _save(response: httpx.Response, file: IO[bytes], limit: int) -> None:
    try:
        async for chunk in response.aiter_bytes():
            limit -= file.write(chunk)
            if limit < 0:
                raise TooLarge
    finally:
        await response.aclose()
