"""Downloading a repository and having a child process index it."""

import asyncio
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, CalledProcessError
from tempfile import TemporaryFile
from typing import IO

from bot.codebase import child
from bot.codebase.building import TooLarge
from bot.github import code
from bot.github.api import RepoApi


async def fetch_and_index(github: RepoApi, commit: str, target: Path, *, paths_only: bool) -> bool:
    """True if the index holds paths only."""
    # A file without a name, so that no copy of the source outlives this, even after kill -9.
    with TemporaryFile(buffering=0, dir=target.parent) as spool:
        await code.save_recent_changes(github, commit, spool)
        length = spool.tell()
        if not paths_only:
            with suppress(TooLarge):
                await code.save_archive(github, commit, spool)
                await _run_child(spool, str(target), commit, "archive", str(length))
                return False
        spool.seek(length)
        spool.truncate()
        await code.save_tree(github, commit, spool)
        await _run_child(spool, str(target), commit, "tree", str(length))
        return True


async def _run_child(spool: IO[bytes], *arguments: str) -> None:
    spool.seek(0)
    packages = Path(child.__file__).parents[2]
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", child.__name__, *arguments, stdin=spool, stdout=DEVNULL, stderr=DEVNULL, cwd=packages
    )
    try:
        status = await process.wait()
    finally:
        if process.returncode is None:
            process.kill()
            await process.wait()
    if status == child.TOO_LARGE:
        raise TooLarge
    if status:
        raise CalledProcessError(status, child.__name__)
