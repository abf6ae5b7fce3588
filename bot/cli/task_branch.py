"""Reading the task pull request's branch with git, for `--pending`."""

import os
import subprocess
from pathlib import Path

from bot.errors import UserError
from bot.tasks.board import Board
from bot.tasks.merging import merge
from bot.tasks.reading import file_text, is_candidate
from bot.tasks.renumbering import clashes, plan_moves, renumbered_side
from bot.tasks.values import BRANCH_PREFIX, ENDED_REFS, Files

REMOTE = "origin"
GIT_SECONDS = 60


def with_pending(folder: Path, board: Board) -> Board:
    """The local folder plus what the open task pull request changes. No file and no local branch is touched."""
    folder = folder.resolve()
    nearest = next(place for place in (folder, *folder.parents) if place.is_dir())
    root = Path(os.fsdecode(_git(nearest, "rev-parse", "--show-toplevel")).rstrip("\n"))
    listing = os.fsdecode(_git(root, "ls-remote", REMOTE, f"refs/heads/{BRANCH_PREFIX}*", f"{ENDED_REFS}*"))
    refs = {name: commit for commit, name in map(str.split, listing.splitlines())}
    branches = [name.removeprefix("refs/heads/") for name in refs if name.startswith("refs/heads/")]
    current = [branch for branch in branches if ENDED_REFS + branch not in refs]
    if not current:
        return board
    branch = max(current, key=lambda name: (len(name), name))
    head = refs[f"refs/heads/{branch}"]
    _git(root, "fetch", "--quiet", "--no-tags", REMOTE, f"refs/heads/{branch}")
    inside = folder.relative_to(root).as_posix()
    base = _files_at(root, os.fsdecode(_git(root, "merge-base", "HEAD", head)).strip(), inside)
    ours = _files_at(root, head, inside)
    first_free = max(board.next_id, Board(ours).next_id)
    moves = plan_moves(clashes(base, ours, board.files), first_free)
    return Board(merge(base, renumbered_side(base, ours, moves), board.files))


def _files_at(root: Path, commit: str, folder: str) -> Files:
    blobs = {}
    for line in filter(None, os.fsdecode(_git(root, "ls-tree", "-rz", commit, "--", f"{folder}/")).split("\0")):
        about, _, path = line.partition("\t")
        path = path.removeprefix(f"{folder}/")
        if about.startswith("100") and is_candidate(path):
            blobs[path] = about.split()[2]
    output = _git(root, "cat-file", "--batch", stdin="".join(f"{blob}\n" for blob in blobs.values()).encode())
    files, start = {}, 0
    for path in blobs:
        content = output.index(b"\n", start) + 1
        size = int(output[start:content].split()[2])
        files[path] = file_text(output[content : content + size])
        start = content + size + 1
    return files


def _git(place: Path, *arguments: str, stdin: bytes = b"") -> bytes:
    try:
        done = subprocess.run(["git", *arguments], cwd=place, input=stdin, capture_output=True, timeout=GIT_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UserError(f"--pending needs git, and it could not run: {error}") from error
    if done.returncode:
        cause = done.stderr.decode(errors="replace").strip() or "no common history; is this a shallow clone?"
        raise UserError(f"Cannot read the task pull request: git {arguments[0]}: {cause}")
    return done.stdout
