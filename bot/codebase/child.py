"""The process that builds one index, so that the server's memory and latency do not depend on a repository's size.

Arguments: the index file, the commit, `archive` or `tree`, and a length. Standard input holds that many bytes of
recent changes, and then the tarball or the tree.
"""

import json
import os
import sys
from pathlib import Path
from typing import Any

from bot.codebase.archive import archive_entries
from bot.codebase.building import TooLarge, build_index
from bot.codebase.history import History

TOO_LARGE = 3
MAX_COMPARED_FILES = 300  # GitHub lists no more


def main(target: str, commit: str, kind: str, length: str) -> int:
    if sys.platform != "win32":
        os.nice(10)
    stream = sys.stdin.buffer
    history = _history(json.loads(stream.read(int(length))))
    if kind == "tree":
        paths = (entry["path"] for entry in json.load(stream)["tree"] if entry["type"] == "blob")
        build_index(Path(target), ((path, None) for path in paths), commit, history, has_contents=False)
        return 0
    try:
        build_index(Path(target), archive_entries(stream), commit, history)
    except TooLarge:
        return TOO_LARGE
    return 0


def _history(changes: dict[str, Any]) -> History:
    if "files" not in changes:
        return History(is_complete="all_new" in changes, is_all_new="all_new" in changes)
    changed = frozenset(file["filename"] for file in changes["files"])
    return History(changed, is_complete=len(changed) < MAX_COMPARED_FILES)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
