"""A content-addressed object store with git's own hashes."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bot.sandbox.refusal import Refusal

FILE = "100644"
FOLDER = "040000"
SUBMODULE = "160000"
NO_COMMIT = "0" * 40


class Entry(NamedTuple):
    mode: str
    sha: str

    @property
    def type(self) -> str:
        return {FOLDER: "tree", SUBMODULE: "commit"}.get(self.mode, "blob")


class Change(NamedTuple):
    path: str
    before: Entry | None
    after: Entry | None

    @property
    def status(self) -> str:
        return "added" if self.before is None else "removed" if self.after is None else "modified"


class Signature(NamedTuple):
    name: str
    email: str
    time: int


@dataclass(frozen=True, slots=True)
class Commit:
    sha: str
    tree: str
    parents: tuple[str, ...]
    message: str
    author: Signature
    signed: bool
    order: int  # a parent's is always lower than its child's


def _hash(kind: str, content: bytes) -> str:
    return hashlib.sha1(b"%s %d\0%s" % (kind.encode(), len(content), content), usedforsecurity=False).hexdigest()


class Git:
    def __init__(self) -> None:
        self.blobs: dict[str, bytes] = {}
        self.trees: dict[str, dict[str, Entry]] = {}
        self.commits: dict[str, Commit] = {}
        self.size = 0
        self.empty_tree = self._add_tree({})

    def add_blob(self, content: str | bytes) -> str:
        data = content.encode() if isinstance(content, str) else content
        sha = _hash("blob", data)
        if sha not in self.blobs:
            self.blobs[sha] = data
            self.size += len(data)
        return sha

    def _add_tree(self, entries: dict[str, Entry]) -> str:
        ordered = sorted(entries.items(), key=lambda item: item[0] + "/" * (item[1].mode == FOLDER))
        lines = (f"{entry.mode.lstrip('0')} {name}\0".encode() + bytes.fromhex(entry.sha) for name, entry in ordered)
        sha = _hash("tree", b"".join(lines))
        self.trees[sha] = dict(ordered)
        return sha

    def add_commit(self, tree: str, parents: list[str], message: str, author: Signature, signed: bool = True) -> Commit:
        who = f"{author.name} <{author.email}> {author.time} +0000"
        lines = [
            f"tree {tree}",
            *(f"parent {sha}" for sha in parents),
            f"author {who}",
            f"committer {who}",
            "",
            message,
        ]
        sha = _hash("commit", "\n".join(lines).encode())
        commit = Commit(sha, tree, tuple(parents), message, author, signed, len(self.commits))
        return self.commits.setdefault(sha, commit)

    def edit(self, tree: str | None, changes: Mapping[str, Entry | None]) -> str:
        """The tree with these paths set, or removed where the entry is None."""
        entries = dict(self.trees[tree]) if tree else {}
        below: dict[str, dict[str, Entry | None]] = {}
        for path, entry in changes.items():
            name, slash, rest = path.partition("/")
            if name.lower() in ("", ".", "..", ".git"):
                raise Refusal(422, "tree.path contains a malformed path component")
            if slash:
                below.setdefault(name, {})[rest] = entry
            elif entry:
                entries[name] = entry
            elif entries.pop(name, None) is None:
                raise Refusal(422, "GitRPC::BadObjectState")
        for name, inner in below.items():
            old = entries.pop(name, None)
            if old and old.mode != FOLDER:
                raise Refusal(422, "GitRPC::BadObjectState")
            if (sha := self.edit(old.sha if old else None, inner)) != self.empty_tree:
                entries[name] = Entry(FOLDER, sha)
        return self._add_tree(entries)

    def find(self, tree: str, path: str) -> Entry | None:
        entry = Entry(FOLDER, tree)
        for name in filter(None, path.split("/")):
            if entry.mode != FOLDER or name not in self.trees[entry.sha]:
                return None
            entry = self.trees[entry.sha][name]
        return entry

    def walk(self, tree: str, prefix: str = "") -> Iterator[tuple[str, Entry]]:
        for name, entry in self.trees[tree].items():
            yield prefix + name, entry
            if entry.mode == FOLDER:
                yield from self.walk(entry.sha, f"{prefix}{name}/")

    def diff(self, before: str | None, after: str | None, prefix: str = "") -> Iterator[Change]:
        """The files that differ between two trees."""
        old, new = self.trees[before or self.empty_tree], self.trees[after or self.empty_tree]
        for name in sorted(name for name in old.keys() | new.keys() if old.get(name) != new.get(name)):
            pair = old.get(name), new.get(name)
            files = [entry if entry and entry.mode != FOLDER else None for entry in pair]
            folders = [entry.sha if entry and entry.mode == FOLDER else None for entry in pair]
            if any(files):
                yield Change(prefix + name, *files)
            if any(folders):
                yield from self.diff(folders[0], folders[1], f"{prefix}{name}/")

    def changes(self, commit: Commit) -> list[Change]:
        return list(self.diff(self.commits[commit.parents[0]].tree if commit.parents else None, commit.tree))

    def ancestors(self, sha: str | None) -> set[str]:
        """A commit and all that lead to it."""
        seen: set[str] = set()
        waiting = [sha] if sha else []
        while waiting:
            if (current := waiting.pop()) not in seen:
                seen.add(current)
                waiting.extend(self.commits[current].parents)
        return seen

    def log(self, sha: str, *, without: str | None = None, path: str | None = None) -> list[Commit]:
        """Newest first, like `git log without..sha -- path`."""
        commits = [self.commits[each] for each in self.ancestors(sha) - self.ancestors(without)]
        if path:
            commits = [commit for commit in commits if self._touches(commit, path)]
        return sorted(commits, key=lambda commit: -commit.order)

    def _touches(self, commit: Commit, path: str) -> bool:
        earlier = [self.find(self.commits[parent].tree, path) for parent in commit.parents] or [None]
        return self.find(commit.tree, path) not in earlier

    def merge_base(self, one: str, other: str) -> Commit | None:
        common = self.ancestors(one) & self.ancestors(other)
        return max((self.commits[sha] for sha in common), key=lambda commit: commit.order, default=None)
