"""Deciding what a file in the task folder is: a task, something else, or a task that cannot be read."""

import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from threading import Lock

from cachetools import LRUCache, cached

from bot.tasks.document import Document, Unreadable, Value, parse, visible
from bot.tasks.ids import id_in_name, parse_id
from bot.tasks.labelled import listed_dependencies
from bot.tasks.spellings import KEYS, WORDS, plain, read_priority, read_status
from bot.tasks.values import MAX_FILE_BYTES, MAX_FILES, Status, Task, TaskId

# Whoever reads a folder passes one of these as the text of a file that it did not load.
NOT_LOADED = "\0"
TOO_LARGE = f"{NOT_LOADED}the file is larger than {MAX_FILE_BYTES // 1000} kB"
NOT_UTF8 = f"{NOT_LOADED}the file is not UTF-8 text; save it as UTF-8"
A_LINK = f"{NOT_LOADED}the file is a symbolic link"

_ID_LINE = re.compile(r"^id[ \t]*:[ \t]*[\"']?([\w#.-]+)", re.MULTILINE | re.IGNORECASE)
_BOLD_FIELD = re.compile(r"\*\*(?:status|priority)(?::\*\*|\*\*:)", re.IGNORECASE)
_TITLE_LEAD = re.compile(r"^(?:(?i:task|story|t)[-_ ]?#?[\d.]*[a-z]?|(?:[A-Z]+-0|#)?[\d.]+) ?[:—–-] ")
_FRONT_PAGE = re.compile(r"(?:task)?0+(.*)")
_RANGE = re.compile(r"(?:[a-z]+[- ]?)?(\d{1,6}) ?(?:[-–]|to |through |\.\.) ?(?:[a-z]+[- ]?)?(\d{1,6})", re.IGNORECASE)
_NONE = re.compile(r"\W*(?:none|nothing|n/a)\b(?![-_]\w)", re.IGNORECASE)
_LONGEST_RANGE = 100
_ISSUE = re.compile(r"(?:#|https?://\S+/issues/)?(\d{1,9})")
_REMARK = re.compile(r"\([^()]*\)")
_SEPARATOR = re.compile(r"[,;&]|\band\b|(?<=\d) (?=#?\d)")


@dataclass(frozen=True, slots=True)
class Entry:
    """With neither a task nor a problem, the file is not a task."""

    task: Task | None = None
    problem: str | None = None
    ids: tuple[TaskId, ...] = ()  # its own id first, then another that its name suggests


class FileText(str):
    """A file's text that remembers how it was read, since a command looks at the whole folder several times."""

    __slots__ = ("entries",)
    entries: dict[tuple[str, bool], Entry]

    def __init__(self, _: str) -> None:
        self.entries = {}

    @property
    def weight(self) -> int:
        """Roughly the bytes that it takes."""
        return sys.getsizeof(self) + sum(map(_weight, self.entries.values()))


def is_candidate(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown")) and not any(part.startswith(".") for part in path.split("/"))


def file_text(content: bytes) -> str:
    """The exact text, byte-order mark and line ends included."""
    if len(content) > MAX_FILE_BYTES:
        return TOO_LARGE
    try:
        return NOT_UTF8 if b"\0" in content else FileText(content.decode())
    except UnicodeDecodeError:
        id_line = _ID_LINE.search(content.decode("latin-1"))  # so that its id stays taken
        return f"{NOT_UTF8}\n{id_line[0]}" if id_line else NOT_UTF8


def _weight(entry: Entry) -> int:
    task = entry.task
    if task is None:
        return 500
    words = (task.name, task.description, task.blocked_reason, task.assignee, task.source, task.ticket)
    return 900 + sum(map(len, filter(None, words))) + 60 * (len(task.tags) + len(task.dependencies) + len(task.route))


def read_entry(path: str, text: str, with_series: bool = False) -> Entry:
    if not isinstance(text, FileText):
        return _recent_entry(path, text, with_series)
    if (entry := text.entries.get((path, with_series))) is None:
        entry = text.entries[path, with_series] = _entry(path, text, with_series)
    return entry


# For texts that were just edited. The key is a hash, so that the cache keeps no file alive.
@cached(LRUCache(500_000, _weight), key=lambda path, text, series: (path, len(text), hash(text), series), lock=Lock())
def _recent_entry(path: str, text: str, with_series: bool, /) -> Entry:
    return _entry(path, text, with_series)


def _entry(path: str, text: str, with_series: bool) -> Entry:
    *folders, name = path.split("/")
    stem = plain(name.rpartition(".")[0])
    if stem in WORDS["other_files"] or stem.startswith("readme") or "templates" in map(plain, folders):
        return Entry()
    if (page := _FRONT_PAGE.fullmatch(stem)) and page[1] in WORDS["front_pages"]:
        return Entry()
    try:
        if text.startswith(NOT_LOADED):
            raise Unreadable(text.removeprefix(NOT_LOADED).partition("\n")[0])
        return _read(path, parse(text), with_series)
    except Unreadable as error:
        line = _ID_LINE.search(text)
        ids = _distinct(line and parse_id(line[1], with_series), id_in_name(path, True, with_series))
        return Entry(problem=str(error), ids=ids)


def _read(path: str, document: Document, with_series: bool) -> Entry:
    written_id, file_name = document.scalar("id"), path.rpartition("/")[2]
    has_status = bool(document.field("status") if document.front_end else read_status(document.scalar("status")))
    is_task = has_status and bool(document.front_end or not file_name[:2].islower())
    named_id = id_in_name(path, is_task, with_series)
    task_id = parse_id(written_id, with_series) if written_id else named_id
    if "template" in path.lower() and named_id is None and not isinstance(task_id, int):
        return Entry()
    if task_id is None:
        if written_id:
            raise Unreadable(f'the id "{written_id[:40]}" is not a number or one word, as 12, TASK-12 or add-login are')
        if has_status or _BOLD_FIELD.search(visible(document.text)):
            raise Unreadable("it has no id; add `id:` to its front matter, or start the file's name with a number")
        return Entry()
    if not document.text.strip("\ufeff \t\r\n"):
        raise Unreadable("the file is empty")
    folders = path.split("/")[:-1]
    priority = read_priority(_one_word(document, "priority") or "medium")
    issue = _ISSUE.fullmatch(document.scalar("issue"))
    route = document.field("route")
    task = Task(
        id=task_id,
        name=" ".join(document.scalar("name").split()) or _name_from_title(document, path),
        status=_status(document, folders),
        priority=priority or "medium",
        dependencies=_dependencies(document, with_series),
        file=path,
        archived=any(plain(folder) in WORDS["archive_folders"] for folder in folders),
        description=document.scalar("description"),
        tags=tuple(_listed(document, "tags")),
        assignee=", ".join(name.lstrip("@") for name in _listed(document, "assignee")) or None,
        blocked_reason=document.scalar("blocked_reason") or None,
        complexity=document.scalar("complexity") or None,
        issue=int(issue[1]) if issue else None,
        source=document.scalar("source") or None,
        ticket=document.scalar("ticket") or None,
        workflow=document.scalar("workflow") or None,
        route=_flat(route.value) if route else {},
    )
    unknown = f'unknown priority "{document.scalar("priority")[:40]}", ranked as medium; use high, medium or low'
    return Entry(task, None if priority else unknown, _distinct(task_id, named_id))


def _status(document: Document, folders: list[str]) -> Status:
    if written := _one_word(document, "status"):
        if status := read_status(written):
            return status
        raise Unreadable(f'unknown status "{written[:40]}"; use pending, in_progress, done or blocked')
    flags = (document.fields[key].value for key in ("done", "completed") if key in document.fields)
    if any(str(flag).lower() in ("true", "yes") for flag in flags):
        return "done"
    return next(filter(None, map(read_status, reversed(folders))), "pending")


def _one_word(document: Document, name: str) -> str:
    field = document.field(name)
    if field and field.value and not isinstance(field.value, str):
        raise Unreadable(f"`{field.key}` must be one value, not a list or a table")
    return document.scalar(name)


def _name_from_title(document: Document, path: str) -> str:
    title = document.title()
    return _TITLE_LEAD.sub("", " ".join(title[1].split())) if title else path.rpartition("/")[2].rpartition(".")[0]


def _dependencies(document: Document, with_series: bool) -> tuple[TaskId, ...]:
    fields = [document.fields[key] for key in KEYS["dependencies"] if key in document.fields]
    is_in_front = any(field.start < document.front_end for field in fields)
    written = [] if is_in_front else listed_dependencies(visible(document.text, document.front_end))
    for field in fields:
        for value in field.value if isinstance(field.value, list) else [field.value]:
            value = value.get("id", value) if isinstance(value, dict) else value
            if not isinstance(value, str):
                raise Unreadable(f"`{field.key}` must be a list of task ids")
            written.append(value)
    parts = (part for value in written if not _NONE.match(value) for part in _SEPARATOR.split(_REMARK.sub("", value)))
    ids = [*islice((task_id for part in parts for task_id in _ids_in(part.strip(), with_series)), MAX_FILES + 1)]
    if len(ids) > MAX_FILES:
        raise Unreadable(f"it has more than {MAX_FILES:,} dependencies")
    return _distinct(*ids)


def _ids_in(part: str, with_series: bool) -> Iterable[TaskId]:
    """A dependency that is no id stays as its words, and so is reported as missing."""
    if plain(part) in WORDS["nothing"]:
        return ()
    if (span := _RANGE.fullmatch(part)) and 0 < int(span[2]) - int(span[1]) <= _LONGEST_RANGE and not with_series:
        return range(int(span[1]), int(span[2]) + 1)
    task_id = parse_id(part, with_series)
    return [part[:60] if task_id is None else task_id]


def _listed(document: Document, name: str) -> list[str]:
    value = field.value if (field := document.field(name)) else ""
    parts = value.split(",") if isinstance(value, str) else value
    return [part.strip() for part in parts if isinstance(part, str) and part.strip()]


def _flat(value: Value) -> dict[str, str | tuple[str, ...]]:
    items = value.items() if isinstance(value, dict) else ()
    return {key: item if isinstance(item, str) else tuple(map(str, item)) for key, item in items}


def _distinct(*ids: TaskId | None) -> tuple[TaskId, ...]:
    return tuple(dict.fromkeys(task_id for task_id in ids if task_id is not None))
