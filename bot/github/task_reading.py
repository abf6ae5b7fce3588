"""Reading the task folder at a commit. Git objects never change, so only the heads are asked for each time."""

import asyncio
import hashlib
import sys
import zlib
from base64 import b64decode
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import orjson
from cachetools import LRUCache

from bot.errors import UserError
from bot.github.api import RepoApi
from bot.tasks.reading import A_LINK, TOO_LARGE, FileText, file_text, is_candidate, read_entry
from bot.tasks.values import MAX_FILE_BYTES, MAX_FILES, TOO_MANY_FILES, Files

MAX_FOLDER_BYTES = 30_000_000
CACHE_BYTES = 5_000_000
BLOBS_IN_A_QUERY, BYTES_IN_A_QUERY = 500, 4_000_000
LINK_MODE = "120000"

_COMMIT = "... on Commit { oid tree { oid } file(path: $folder) { oid type } }"
_HEADS = f"""query(
  $owner: String!, $name: String!, $folder: String!, $branch: String!, $pull: Int!, $hasPull: Boolean!
) {{
  repository(owner: $owner, name: $name) {{
    isEmpty
    defaultBranchRef {{ name target {{ {_COMMIT} }} }}
    ref(qualifiedName: $branch) {{ target {{ {_COMMIT} }} }}
    pullRequest(number: $pull) @include(if: $hasPull) {{ state headRefOid }}
  }}
}}"""
_ONE_COMMIT = f"""query($owner: String!, $name: String!, $folder: String!, $sha: GitObjectID!) {{
  repository(owner: $owner, name: $name) {{ object(oid: $sha) {{ {_COMMIT} }} }}
}}"""


@dataclass(frozen=True, slots=True)
class Commit:
    sha: str
    tree: str
    folder_tree: str | None


@dataclass(frozen=True, slots=True)
class Heads:
    default_branch: str
    default: Commit | None  # None in an empty repository
    branch: Commit | None
    pull_state: str | None  # OPEN, CLOSED or MERGED
    pull_head: str | None


class TreeEntry(NamedTuple):
    sha: str
    mode: str
    type: str
    size: int


Listing = Mapping[str, TreeEntry]

# Texts and compressed listings of all repositories, by full name and hash.
_objects: LRUCache[tuple[str, str], Any] = LRUCache(
    CACHE_BYTES, lambda kept: 400 + (kept.weight if isinstance(kept, FileText) else sys.getsizeof(kept))
)
_forks: LRUCache[tuple[str, ...], Commit] = LRUCache(200)


async def read_heads(github: RepoApi, folder: str, branch: str | None, pull: int | None) -> Heads:
    variables = {"folder": folder, "branch": f"refs/heads/{branch or '-'}", "pull": pull or 0, "hasPull": bool(pull)}
    found = await _query(github, _HEADS, **variables)
    default, ours, request = found["defaultBranchRef"], found["ref"], found.get("pullRequest")
    if not found["isEmpty"] and not (default and default["target"]):
        raise UserError("Triagist cannot read this repository's files: the App lacks the Contents permission.")
    if pull and not request:
        raise UserError("Triagist cannot read the task pull request: the App lacks the Pull requests permission.")
    return Heads(
        default["name"] if default else "",
        _commit(default["target"], folder) if default else None,
        _commit(ours["target"], folder) if ours and branch else None,
        request and request["state"],
        request and request["headRefOid"],
    )


async def read_fork(github: RepoApi, folder: str, default: Commit, branch: Commit) -> Commit:
    """The newest commit that both have."""
    key = (github.full_name, folder, default.sha, branch.sha)
    if (fork := _forks.get(key)) is None:
        sha = (await _compare(github, default.sha, branch.sha))["merge_base_commit"]["sha"]
        fork = default
        if sha != default.sha:
            fork = _commit((await _query(github, _ONE_COMMIT, folder=folder, sha=sha))["object"], folder)
        _forks[key] = fork
    return fork


async def comes_after(github: RepoApi, later: str, earlier: str) -> bool:
    return later != earlier and (await _compare(github, earlier, later))["status"] == "ahead"


async def read_tree(github: RepoApi, sha: str | None, *, recursive: bool = False) -> Listing:
    if sha is None:
        return {}
    tree = await github.get(f"/git/trees/{sha}", **({"recursive": 1} if recursive else {}))
    if tree["truncated"]:
        raise UserError("A folder holds more files than GitHub can list.")
    return {
        item["path"]: TreeEntry(item["sha"], item["mode"], item["type"], item.get("size", 0)) for item in tree["tree"]
    }


async def read_folders(github: RepoApi, *commits: Commit | None) -> list[Files]:
    """The task folder at each commit."""
    trees = [commit.folder_tree if commit else None for commit in commits]
    distinct = list(dict.fromkeys(trees))
    listings = dict(zip(distinct, await asyncio.gather(*(list_folder(github, tree) for tree in distinct)), strict=True))
    texts = await read_texts(github, (file for listing in listings.values() for file in listing.items()))
    folders = {tree: {path: texts[entry.sha] for path, entry in listing.items()} for tree, listing in listings.items()}
    return [folders[tree] for tree in trees]


async def list_folder(github: RepoApi, tree: str | None) -> Listing:
    if tree is None:
        return {}
    if packed := _objects.get((github.full_name, tree)):
        return {path: TreeEntry._make(entry) for path, entry in orjson.loads(zlib.decompress(packed)).items()}
    everything = await read_tree(github, tree, recursive=True)
    listing = {path: entry for path, entry in everything.items() if entry.type == "blob" and is_candidate(path)}
    if len(listing) > MAX_FILES:
        raise UserError(TOO_MANY_FILES)
    if sum(entry.size for entry in listing.values() if entry.size <= MAX_FILE_BYTES) > MAX_FOLDER_BYTES:
        raise UserError(f"A task folder holds at most {MAX_FOLDER_BYTES // 10**6} MB. Move old files out of it.")
    _keep(github, tree, zlib.compress(orjson.dumps(listing, default=tuple), 1))
    return listing


async def read_texts(github: RepoApi, files: Iterable[tuple[str, TreeEntry]]) -> dict[str, str]:
    """By hash."""
    texts, missing = {}, []
    for sha, (path, entry) in {file[1].sha: file for file in files}.items():
        if entry.mode == LINK_MODE or entry.size > MAX_FILE_BYTES:
            texts[sha] = A_LINK if entry.mode == LINK_MODE else TOO_LARGE
        elif (text := _objects.get((github.full_name, sha))) is not None:
            texts[sha] = text
        else:
            missing.append((path, entry))
    for batch in _batches(missing):
        fields = " ".join(f'b{sha}: object(oid: "{sha}") {{ ...Text }}' for sha in batch)
        query = "query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { %s } }"
        found = await _query(github, query % fields + " fragment Text on Blob { text }")
        contents = [((found[f"b{sha}"] or {}).get("text") or "").encode() for sha in batch]
        for place, sha in enumerate(batch):
            if blob_sha(contents[place]) != sha:  # GraphQL gives a decoded, and sometimes shortened, text
                contents[place] = b64decode((await github.get(f"/git/blobs/{sha}"))["content"])
        for sha, text in zip(batch, await asyncio.to_thread(list, map(_read, batch.values(), contents)), strict=True):
            texts[sha] = text
            _keep(github, sha, text)
    return texts


def remember_text(github: RepoApi, path: str, text: str) -> None:
    _keep(github, blob_sha(content := text.encode()), _read(path, content))


def _read(path: str, content: bytes) -> str:
    """With its task, so that the cache knows its whole weight."""
    read_entry(path, text := file_text(content))
    return text


def _keep(github: RepoApi, sha: str, kept: str | bytes) -> None:
    with suppress(ValueError):  # larger than the whole cache
        _objects[github.full_name, sha] = kept


def blob_sha(content: bytes) -> str:
    return hashlib.sha1(b"blob %d\0%b" % (len(content), content), usedforsecurity=False).hexdigest()


def _batches(files: list[tuple[str, TreeEntry]]) -> Iterator[dict[str, str]]:
    """Paths by hash."""
    batch: dict[str, str] = {}
    size = 0
    for path, entry in files:
        if len(batch) == BLOBS_IN_A_QUERY or size > BYTES_IN_A_QUERY:
            yield batch
            batch, size = {}, 0
        batch[entry.sha] = path
        size += entry.size
    if batch:
        yield batch


async def _query(github: RepoApi, query: str, **variables: Any) -> Any:
    owner, name = github.full_name.split("/")
    found = (await github.graphql(query, owner=owner, name=name, **variables)).get("repository")
    if found is None:
        await github.get()  # REST says whether it was renamed or is gone
        raise UserError("Triagist cannot read this repository's files: the App lacks the Contents permission.")
    return found


async def _compare(github: RepoApi, base: str, head: str) -> Any:
    return await github.get(f"/compare/{base}...{head}", per_page=1)


def _commit(node: Any, folder: str) -> Commit:
    if node["file"] and node["file"]["type"] != "tree":
        raise UserError(f"`{folder}` is a file, a link or a submodule. Set `tasks.folder` to a real folder.")
    return Commit(node["oid"], node["tree"]["oid"], node["file"] and node["file"]["oid"])
