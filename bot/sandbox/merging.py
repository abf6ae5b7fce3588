"""Three-way merges of trees and of the lines of a file."""

from difflib import SequenceMatcher
from itertools import pairwise

from bot.sandbox.git import Entry, Git


def merge_commits(git: Git, ours: str, theirs: str) -> str | None:
    """The merged tree, or None on a conflict."""
    base = git.merge_base(ours, theirs)
    return merge_trees(git, base.tree, git.commits[ours].tree, git.commits[theirs].tree) if base else None


def merge_trees(git: Git, base: str, ours: str, theirs: str) -> str | None:
    changes: dict[str, Entry | None] = {}
    for path, before, after in git.diff(base, theirs):
        mine = git.find(ours, path)
        if mine == after:
            continue
        if mine == before:
            changes[path] = after
            continue
        if not (before and mine and after) or mine.type != "blob":
            return None
        merged = _merge_lines(git.blobs[before.sha], git.blobs[mine.sha], git.blobs[after.sha])
        if merged is None:
            return None
        changes[path] = Entry(after.mode, git.add_blob(merged))
    return git.edit(ours, changes)


def _merge_lines(base: bytes, *sides: bytes) -> bytes | None:
    lines = base.splitlines(keepends=True)
    edits = sorted(
        {
            (start, end, tuple(side[first:last]))
            for side in (text.splitlines(keepends=True) for text in sides)
            for tag, start, end, first, last in SequenceMatcher(None, lines, side, autojunk=False).get_opcodes()
            if tag != "equal"
        }
    )
    # As in git, edits that merely touch are a conflict too.
    if any(later[0] <= earlier[1] for earlier, later in pairwise(edits)):
        return None
    for start, end, replacement in reversed(edits):
        lines[start:end] = replacement
    return b"".join(lines)
