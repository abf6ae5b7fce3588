"""Reading files on the default branch, or at `ref`."""

from base64 import b64decode
from typing import Any

from bot.errors import UserError
from bot.github.api import RepoApi, segments
from bot.github.errors import GitHubError, NotFound

MAX_BYTES = 1024 * 1024


async def read_file(github: RepoApi, path: str, ref: str | None = None) -> str | None:
    found = await _contents(github, path, ref)
    if not isinstance(found, dict) or found.get("type") != "file":
        return None
    if found["size"] >= MAX_BYTES:
        raise UserError(f"{path} is larger than 1 MB")
    try:
        return b64decode(found["content"]).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text") from error


async def list_files(github: RepoApi, folder: str, ref: str | None = None) -> list[str]:
    found = await _contents(github, folder, ref)
    return [entry["path"] for entry in found if entry["type"] == "file"] if isinstance(found, list) else []


async def _contents(github: RepoApi, path: str, ref: str | None) -> Any:
    try:
        return await github.get(f"/contents/{segments(path)}", **({"ref": ref} if ref else {}))
    except GitHubError as error:
        if isinstance(error, NotFound) or error.status == 409:  # 409: an empty repository
            return None
        raise
