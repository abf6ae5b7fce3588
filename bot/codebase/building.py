"""Writing an index: one SQLite file of paths, defined names and error messages. It holds no other source text."""

import os
import re
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from tempfile import mkstemp

from bot.codebase import files
from bot.codebase.history import History
from bot.codebase.keys import name_key
from bot.codebase.outline import outline

FORMAT = 1  # An index of another format is built again.
MAX_PATHS = 100_000
MAX_SOURCE_BYTES = 200 * 1024 * 1024
UNFINISHED = ".unfinished"

_TABLES = f"""
PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA user_version = {FORMAT};
CREATE TABLE about (revision TEXT, has_contents INT, knows_all_changes INT);
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT, name TEXT, tail TEXT, stem TEXT,
    secondary INT, recent INT, lines INT, handles INT);
CREATE TABLE folders (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE definitions (key TEXT, name TEXT, file INT, line INT);
CREATE TABLE messages (key INT, words TEXT, strength INT, file INT, line INT);
CREATE TABLE docs (path TEXT, topics TEXT);
"""
_INDEXES = """
CREATE INDEX files_by_name ON files (name);
CREATE INDEX files_by_tail ON files (tail);
CREATE INDEX files_by_stem ON files (stem);
CREATE INDEX definitions_by_key ON definitions (key);
CREATE INDEX definitions_by_place ON definitions (file, line);
CREATE INDEX messages_by_key ON messages (key);
"""
_TOPIC_LINE = re.compile(r"^(?:#+|\s*[-*]) .*", re.MULTILINE)

Entry = tuple[str, bytes | None]  # a path, with the content if it is worth reading


class TooLarge(Exception):
    """The repository can be indexed by its paths only."""


def build_index(
    target: Path, entries: Iterable[Entry], revision: str, history: History, *, has_contents: bool = True
) -> None:
    """Readers see the old index or the new one, never a part."""
    handle, draft = mkstemp(UNFINISHED, f"{target.stem}-", target.parent)
    os.close(handle)
    try:
        with closing(sqlite3.connect(draft)) as db:
            db.executescript(_TABLES)
            db.execute("INSERT INTO about VALUES (?, ?, ?)", (revision, has_contents, history.is_complete))
            _add_all(db, entries, history, has_contents)
            db.executescript(_INDEXES)
        Path(draft).replace(target)
    finally:
        Path(draft).unlink(missing_ok=True)


def _add_all(db: sqlite3.Connection, entries: Iterable[Entry], history: History, has_contents: bool) -> None:
    read = 0
    own = (entry for entry in entries if entry[0].isprintable() and files.is_own(entry[0]))
    for number, (path, content) in enumerate(own, 1):
        read += len(content or b"")
        if number > MAX_PATHS or read > MAX_SOURCE_BYTES:
            if has_contents:
                raise TooLarge
            return
        _add(
            db,
            number,
            path,
            (content or b"").decode("utf-8-sig", "replace"),
            history.is_all_new or path in history.changed,
        )


def _add(db: sqlite3.Connection, number: int, path: str, source: str, recent: bool) -> None:
    *folders, name = path.split("/")
    is_doc, secondary = files.is_project_doc(path), files.is_secondary(path)
    found = outline(path, source) if source and not is_doc else None
    stem = name_key(name.partition(".")[0]) if files.is_source(path) and not secondary else None
    tail = "/".join([*folders[-1:], name]).lower()
    lines, handles = (found.lines, found.handles_exceptions) if found else (None, None)
    row = (number, path, name.lower(), tail, stem, secondary, recent, lines, handles)
    db.execute("INSERT INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    if stem:
        db.executemany("INSERT OR IGNORE INTO folders VALUES (?)", ((name_key(folder),) for folder in folders))
    if is_doc:
        topics = re.findall(r"\w+", " ".join([name, *_TOPIC_LINE.findall(source)]))[:5_000]
        db.execute("INSERT INTO docs VALUES (?, ?)", (path, f" {' '.join(map(name_key, topics))} "))
    if found and not secondary:
        definitions = ((name_key(defined), defined, number, line) for defined, line in found.definitions)
        db.executemany("INSERT INTO definitions VALUES (?, ?, ?, ?)", definitions)
        messages = ((part.key, part.text, part.strength, number, line) for part, line in found.messages)
        db.executemany("INSERT INTO messages VALUES (?, ?, ?, ?, ?)", messages)
