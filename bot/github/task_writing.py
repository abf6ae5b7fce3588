"""Building commits beside the task branch, and then moving the branch in one step."""

import asyncio
import hashlib
from collections.abc import Callable
from typing import Any

import orjson
from cachetools import TTLCache

from bot.errors import UserError
from bot.github.api import RepoApi, segments
from bot.github.errors import GitHubError, NotFound
from bot.github.task_reading import Listing, TreeEntry, read_texts, read_tree, remember_text
from bot.tasks.merging import merge_lines
from bot.tasks.reading import NOT_LOADED
from bot.tasks.values import Change

Edit = dict[str, Any]  # an item of GitHub's "create a tree"
FILE_MODE = "100644"

# Pacing may interrupt a long run of commits. The next attempt then finds those that exist here, and goes on.
_created: TTLCache[bytes, str] = TTLCache(1_000, 6 * 3600)


class BranchMoved(Exception):
    """Someone else changed the branch since we read it."""


def edits_for(github: RepoApi, folder: str, change: Change, modes: Listing) -> list[Edit]:
    edits = [_pointing(f"{folder}/{path}", None) for path in change.before if path not in change.after]
    for path, text in change.after.items():
        if not text.startswith(NOT_LOADED):
            mode = modes[path].mode if path in modes and modes[path].mode.startswith("100") else FILE_MODE
            edits.append({"path": f"{folder}/{path}", "mode": mode, "type": "blob", "content": text})
            remember_text(github, path, text)
    return edits


async def create_commit(
    github: RepoApi, message: str, parents: list[str], tree: str, edits: list[Edit]
) -> tuple[str, str]:
    """The commit and its tree. With no author given, GitHub signs it."""
    if edits:
        tree = await _create(github, "/git/trees", {"base_tree": tree, "tree": edits})
    return await _create(github, "/git/commits", {"message": message, "tree": tree, "parents": parents}), tree


async def move_branch(github: RepoApi, branch: str, sha: str, *, is_new: bool) -> None:
    """Only ever forwards, so that nobody's commit can be lost."""
    try:
        if is_new:
            await create_ref(github, f"refs/heads/{branch}", sha)
        else:
            await github.write("PATCH", f"/git/refs/heads/{segments(branch)}", {"sha": sha, "force": False})
    except GitHubError as error:
        causes = ("fast forward", "fast-forward", "already exists", "does not exist")
        if error.status in (409, 422) and any(cause in error.message.lower() for cause in causes):
            raise BranchMoved from error
        raise


async def create_ref(github: RepoApi, ref: str, sha: str) -> None:
    await github.write("POST", "/git/refs", {"ref": ref, "sha": sha})


async def delete_ref(github: RepoApi, ref: str) -> bool:
    """False if it is not there, or a rule protects it."""
    try:
        await github.write("DELETE", f"/git/{segments(ref)}")
    except GitHubError as error:
        if isinstance(error, NotFound) or error.status == 422:
            return False
        raise
    return True


async def carried_edits(
    github: RepoApi, trees: tuple[str | None, ...], is_merged_elsewhere: Callable[[str], bool], inside: str = ""
) -> list[Edit]:
    """What people changed on the branch, as edits to the default branch. `trees` are the fork's, ours and theirs."""
    base, ours, theirs = await asyncio.gather(*(read_tree(github, tree) for tree in trees))
    edits = []
    for name in sorted(base.keys() | ours.keys()):
        path, sides = inside + name, (base.get(name), ours.get(name), theirs.get(name))
        old, mine, their = sides
        if mine in (old, their):
            continue
        if all(side is None or side.type == "tree" for side in sides):
            subtrees = tuple(side.sha if side else None for side in sides)
            edits += await carried_edits(github, subtrees, is_merged_elsewhere, f"{path}/")
        elif not is_merged_elsewhere(path):
            edits.append(_pointing(path, mine) if their == old else await _merged(github, path, sides))
    return edits


async def _merged(github: RepoApi, path: str, sides: tuple[TreeEntry | None, ...]) -> Edit:
    files = [side for side in sides if side and side.type == "blob"]
    texts = await read_texts(github, ((path, file) for file in files))
    if len(files) == len(sides) and not any(text.startswith(NOT_LOADED) for text in texts.values()):
        text, is_clean = merge_lines(*(texts[file.sha] for file in files))
        if is_clean:
            mode = files[2].mode if files[1].mode == files[0].mode else files[1].mode
            return {"path": path, "mode": mode, "type": "blob", "content": text}
    raise UserError(
        f"`{path}` was changed both in the task pull request and on the default branch. Resolve that conflict by hand."
    )


def _pointing(path: str, entry: TreeEntry | None) -> Edit:
    if entry is None:
        return {"path": path, "mode": FILE_MODE, "type": "blob", "sha": None}
    return {"path": path, "mode": entry.mode, "type": entry.type, "sha": entry.sha}


async def _create(github: RepoApi, path: str, body: dict[str, Any]) -> str:
    key = hashlib.sha256(orjson.dumps([github.full_name, path, body])).digest()
    if (sha := _created.get(key)) is None:
        sha = _created[key] = (await github.write("POST", path, body))["sha"]
    return sha
