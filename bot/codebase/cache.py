"""A folder of indexes. Any of them may be deleted at any time."""

import os
import sqlite3
import time
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from bot.codebase.building import UNFINISHED
from bot.codebase.findings import CodeFindings
from bot.codebase.index import CodeIndex
from bot.codebase.search import search
from bot.text.reading import Reading

ABANDONED_SECONDS = 3600


@dataclass(frozen=True)
class IndexCache:
    folder: Path
    max_bytes: int

    def path(self, name: object) -> Path:
        return self.folder / f"{name}.index"

    def prepare(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def names(self) -> set[str]:
        return {path.stem for path in self.folder.glob("*.index")}

    def search(self, name: object, reading: Reading) -> CodeFindings | None:
        try:
            with closing(CodeIndex(self.path(name))) as index:
                found = CodeFindings(search(index, reading), index.revision)
        except sqlite3.Error:
            self.path(name).unlink(missing_ok=True)
            return None
        self.mark_used(name)
        return found

    def mark_used(self, name: object) -> None:
        with suppress(OSError):
            os.utime(self.path(name), (time.time(), self.path(name).stat().st_mtime))

    def is_current(self, name: object, revision: str, max_age: float) -> bool:
        if (index := CodeIndex.open(self.path(name))) is None:
            return False
        with closing(index):
            return index.revision == revision and self.path(name).stat().st_mtime > time.time() - max_age

    def erase(self, name: object) -> None:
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
