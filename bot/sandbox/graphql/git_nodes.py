"""Refs and git objects as GraphQL values: a dict each, in which a field that costs something is a function."""

from bot.sandbox.git import Commit, Entry
from bot.sandbox.model import Repository
from bot.sandbox.refusal import Json, Refusal
from bot.sandbox.request import Request

MAX_TEXT_BYTES = 512_000


class GitNodes:
    def __init__(self, request: Request, repository: Repository) -> None:
        self._request, self._repository, self._git = request, repository, repository.git

    def ref(self, name: str) -> Json | None:
        self._request.caller.require(self._repository, "contents:read")
        refs = self._repository.refs
        full = next((each for each in (name, f"refs/heads/{name}", f"refs/tags/{name}") if each in refs), None)
        if full is None:
            return None
        return {"name": full.split("/", 2)[2], "target": self.commit(self._git.commits[refs[full]])}

    def find(self, expression: str) -> Json | None:
        """An object by its sha, a ref, or `ref:path`."""
        self._request.caller.require(self._repository, "contents:read")
        revision, colon, path = expression.partition(":")
        commit = self._repository.resolve(revision)
        if not colon:
            return self.object(commit.sha if commit else revision)
        root = commit.tree if commit else revision
        entry = self._git.find(root, path) if root in self._git.trees else None
        return self.object(entry.sha, path.strip("/")) if entry else None

    def object(self, sha: str, path: str = "") -> Json | None:
        if sha in self._git.commits:
            return self.commit(self._git.commits[sha])
        if sha in self._git.trees:
            children = self._git.trees[sha].items()
            prefix = f"{path}/" if path else ""
            return {
                "__typename": "Tree",
                "oid": sha,
                "entries": lambda _: [self._entry(prefix + n, e) for n, e in children],
            }
        if (data := self._git.blobs.get(sha)) is None:
            return None
        binary = b"\0" in data[:8000]  # git's own test
        return {
            "__typename": "Blob",
            "oid": sha,
            "byteSize": len(data),
            "isBinary": binary,
            "isTruncated": len(data) > MAX_TEXT_BYTES,
            "text": None if binary else data[:MAX_TEXT_BYTES].decode(errors="replace"),
        }

    def _entry(self, path: str, entry: Entry) -> Json:
        return {
            "name": path.rpartition("/")[2],
            "path": path,
            "mode": int(entry.mode, 8),
            "type": entry.type,
            "oid": entry.sha,
            "size": len(self._git.blobs.get(entry.sha, b"")),
            "object": lambda _: self.object(entry.sha, path),
        }

    def commit(self, commit: Commit) -> Json:
        def file(_: object, path: str) -> Json:
            if entry := self._git.find(commit.tree, path):
                return self._entry(path, entry)
            raise Refusal(404, f"Could not resolve file for path '{path}'.")

        return {"__typename": "Commit", "oid": commit.sha, "tree": lambda _: self.object(commit.tree), "file": file}
