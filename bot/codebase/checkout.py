"""Indexing a folder on this machine."""

import os
import stat
import subprocess
from collections.abc import Iterator
from hashlib import sha256
from pathlib import Path

from bot.codebase.building import Entry, TooLarge, build_index
from bot.codebase.files import is_own, is_worth_reading
from bot.codebase.history import RECENT_COMMITS, RECENT_DAYS, History
from bot.codebase.index import CodeIndex


def index_checkout(root: Path, target: Path) -> CodeIndex:
    """The index at `target`, built again if a file or the history has changed."""
    found = dict(_regular_files(root))
    history = _history(root)
    state = [(path, info.st_size, info.st_mtime_ns) for path, info in found.items()]
    revision = sha256(ascii((state, sorted(history.changed), history.is_complete)).encode()).hexdigest()
    index = CodeIndex.open(target)
    if index and index.revision == revision:
        return index
    if index:
        index.close()
    try:
        build_index(target, _entries(root, found), revision, history)
    except TooLarge:
        build_index(target, ((path, None) for path in found), revision, history, has_contents=False)
    return CodeIndex(target)


def git(root: Path, *arguments: str) -> str | None:
    """None if git is missing or this is no repository."""
    # A downloaded folder's own git config could name programs for these two to run.
    command = ["git", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-C", str(root), *arguments]
    try:
        return os.fsdecode(subprocess.run(command, capture_output=True, check=True, timeout=60).stdout)
    except (OSError, subprocess.SubprocessError):
        return None


def _regular_files(root: Path) -> Iterator[tuple[str, os.stat_result]]:
    listed = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for path in sorted(filter(is_own, listed.split("\0") if listed else _walk(root))):
        try:
            info = os.lstat(f"{root}/{path}")
        except OSError:  # deleted, but not yet committed
            continue
        if stat.S_ISREG(info.st_mode):
            yield path, info


def _walk(root: Path) -> Iterator[str]:
    for parent, folders, names in os.walk(root):
        folders[:] = [folder for folder in folders if is_own(f"{folder}/")]
        prefix = "".join(f"{part}/" for part in Path(parent).relative_to(root).parts)
        yield from (prefix + name for name in names)


def _entries(root: Path, found: dict[str, os.stat_result]) -> Iterator[Entry]:
    for path, info in found.items():
        try:
            yield path, (root / path).read_bytes() if is_worth_reading(path, info.st_size) else None
        except OSError:
            yield path, None


def _history(root: Path) -> History:
    recent = (f"--since={RECENT_DAYS}.days", f"--max-count={RECENT_COMMITS}")
    changed = git(root, "log", *recent, "-z", "--name-only", "--no-renames", "--relative", "--format=")
    return History() if changed is None else History(frozenset(changed.split("\0")), is_complete=True)
