"""A folder of indexes. Any of them may be deleted at any time."""

import os
import sqlite3
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from bot.codebase.building import UNFINISHED
from bot.codebase.findings import CodeFindings
from bot.codebase.index import CodeIndex
from bot.codebase.search import search
from bot.text.reading import Reading

ABANDONED_SECONDS = 3600
USE_SECONDS = 1  # how exactly the last use is known
KEPT_OPEN = 50  # Opening an index costs as much as searching it.


@dataclass(frozen=True)
class IndexCache:
    folder: Path
    max_bytes: int
    _open: dict[Path, tuple[CodeIndex, tuple[int, int]]] = field(default_factory=dict)  # with its file's identity

    def path(self, name: object) -> Path:
        return _path(self.folder, name)

    def prepare(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def names(self) -> set[str]:
        return {path.stem for path in self.folder.glob("*.index")}

    def search(self, name: object, reading: Reading) -> CodeFindings | None:
        """None if there is no sound index."""
        path = self.path(name)
        try:
            index = self._opened(path)
            return CodeFindings(search(index, reading), index.revision)
        except OSError:
            self._close(path)
        except sqlite3.Error:
            self._close(path)
            path.unlink(missing_ok=True)
        return None

    def close(self) -> None:
        """The disk is not rid of a deleted index while it is open."""
        for path in list(self._open):
            self._close(path)

    def _opened(self, path: Path) -> CodeIndex:
        info = path.stat()
        identity = info.st_ino, info.st_mtime_ns
        if path not in self._open or self._open[path][1] != identity:
            self._close(path)
            self._open[path] = CodeIndex(path), identity
        self._open[path] = self._open.pop(path)
        if len(self._open) > KEPT_OPEN:
            self._close(next(iter(self._open)))
        if info.st_atime < time.time() - USE_SECONDS:
            self.mark_used(path.stem)
        return self._open[path][0]

    def _close(self, path: Path) -> None:
        if path in self._open:
            self._open.pop(path)[0].close()

    def mark_used(self, name: object) -> None:
        with suppress(OSError):
            os.utime(self.path(name), ns=(time.time_ns(), self.path(name).stat().st_mtime_ns))

    def is_current(self, name: object, revision: str, max_age: float) -> bool:
        if (index := CodeIndex.open(self.path(name))) is None:
            return False
        with closing(index):
            return index.revision == revision and self.path(name).stat().st_mtime > time.time() - max_age

    def erase(self, name: object) -> None:
        self._close(self.path(name))
        for path in (self.path(name), *self.folder.glob(f"{name}-*{UNFINISHED}")):
            path.unlink(missing_ok=True)

    def trim(self) -> None:
        """Delete what killed builds left, and the least recently used indexes that do not fit."""
        found = {}
        for path in self.folder.iterdir():
            with suppress(FileNotFoundError):
                found[path] = path.stat()
        room = self.max_bytes
        for path, info in sorted(found.items(), key=lambda item: -item[1].st_atime):
            is_index = path.suffix == ".index"
            room -= info.st_size if is_index else 0
            is_abandoned = path.suffix == UNFINISHED and info.st_mtime < time.time() - ABANDONED_SECONDS
            if is_abandoned or (is_index and room < 0):
                path.unlink(missing_ok=True)


@lru_cache(maxsize=2_000)  # Making a path interns its name, and doing so for every issue grows Python's table of them.
def _path(folder: Path, name: object) -> Path:
    return folder / f"{name}.index"
