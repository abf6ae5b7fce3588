"""Looking things up in an index."""

import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Self

import orjson

from bot.codebase.building import FORMAT
from bot.codebase.keys import Strength

MAX_PLACES = 20  # A name that is in this many places points at none.
MAX_DOCS = 200

_FILE = "files.id, path, secondary, recent, lines, handles"


class File(NamedTuple):
    id: int
    path: str
    is_secondary: bool
    is_recent: bool
    lines: int | None
    handles_exceptions: bool | None


class Occurrence(NamedTuple):
    text: str
    line: int
    file: File


class CodeIndex:
    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(f"{path.absolute().as_uri()}?immutable=1&mode=ro", uri=True)
        try:
            self._db.execute("PRAGMA cache_size=-40")  # KB. Many stay open, and the system's cache holds the rest.
            about = self._db.execute("SELECT about.*, user_version FROM about, pragma_user_version").fetchone()
            if about[-1] != FORMAT:
                raise sqlite3.DatabaseError("another format")
        except sqlite3.Error:
            self.close()
            raise
        self.revision: str = about[0]
        self.has_contents, self.knows_all_changes = bool(about[1]), bool(about[2])

    @classmethod
    def open(cls, path: Path) -> Self | None:
        """None if it is missing, damaged or of another format."""
        try:
            return cls(path)
        except sqlite3.Error:
            return None

    def close(self) -> None:
        self._db.close()

    def files_ending_in(self, parts: tuple[str, ...]) -> list[File]:
        """Those with the same name and folder, or else with the same name."""
        found = self._files("tail", "/".join(parts[-2:])) if len(parts) > 1 else []
        found = found or self._files("name", parts[-1])
        return found if len(found) < MAX_PLACES else []

    def known(self, keys: Iterable[str]) -> set[str]:
        """Those that name a definition, a file or a folder. Most name nothing, and one question settles them all."""
        query = """
            SELECT value FROM json_each(?) WHERE EXISTS (SELECT 1 FROM definitions AS d WHERE d.key = value)
            OR EXISTS (SELECT 1 FROM files WHERE stem = value)
            OR EXISTS (SELECT 1 FROM folders AS f WHERE f.key = value)"""
        return {key for (key,) in self._db.execute(query, (_json(keys),))}

    def files_with_stem(self, key: str) -> list[File]:
        return self._files("stem", key)

    def has_folder(self, key: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM folders WHERE key = ?", (key,)).fetchone())

    def definitions(self, key: str) -> list[Occurrence]:
        return self._occurrences("definitions.name", "definitions", "key = ?", key)

    def definitions_in(self, file: File, name: str) -> list[tuple[int, int]]:
        """The first line of each definition of `name`, and the line at which the next definition starts."""
        query = """
            SELECT line, (SELECT min(line) FROM definitions WHERE file = d.file AND line > d.line)
            FROM definitions AS d WHERE file = ? AND name = ?"""
        return [(start, end or (file.lines or 0) + 1) for start, end in self._db.execute(query, (file.id, name))]

    def messages(self, keys: Iterable[int]) -> list[tuple[int, str, Strength]]:
        query = """
            SELECT messages.key, words, max(strength) FROM json_each(?) JOIN messages ON messages.key = value
            GROUP BY messages.key, words ORDER BY length(words) DESC"""
        return self._db.execute(query, (_json(keys),)).fetchall()

    def places_of_message(self, key: int, words: str) -> list[Occurrence]:
        return self._occurrences("words", "messages", "key = ? AND words = ?", key, words)

    def docs(self) -> list[tuple[str, str]]:
        return self._db.execute(f"SELECT path, topics FROM docs ORDER BY path LIMIT {MAX_DOCS}").fetchall()

    def _files(self, column: str, value: str) -> list[File]:
        query = f"SELECT {_FILE} FROM files WHERE {column} = ? LIMIT {MAX_PLACES}"
        return [File(*row) for row in self._db.execute(query, (value,))]

    def _occurrences(self, column: str, table: str, condition: str, *values: str | int) -> list[Occurrence]:
        query = (
            f"SELECT {column}, line, {_FILE} FROM {table} JOIN files ON id = file WHERE {condition} LIMIT {MAX_PLACES}"
        )
        rows = self._db.execute(query, values)
        return [Occurrence(text, line, File(*file)) for text, line, *file in rows]


def _json(keys: Iterable[int | str]) -> str:
    return orjson.dumps(list(keys)).decode()
