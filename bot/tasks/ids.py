"""Task ids as people write them: `12`, `0012`, `TASK-012`, `#12`, `012-add-login`, `task-4.5`."""

import re
from pathlib import PurePosixPath

from bot.tasks.values import TaskId

_NUMBER = r"(\d{1,15}(?:\.\d{1,6}){0,6})(?!\d)"
_ID = re.compile(rf"(?:[a-z]{{1,20}}[-_ ]?)?#?(epic-)?{_NUMBER}(?:\.md|[-_ ]+[^\W\d].*|[-_]\d+[^\W\d].*)?", re.I)
_FILE = re.compile(rf"([a-z]{{1,20}}[-_ ]?)?(epic-)?{_NUMBER}(?![^\W_])", re.I)
_DATED = re.compile(r"(?:19|20)\d\d-?[01]\d-?[0-3]\d(?!\d)")
_TASK_PREFIXES = ("", "t", "task", "issue")


def parse_id(written: str) -> TaskId | None:
    match = _ID.fullmatch(written.strip().strip("`*[]"))
    return _normal(match[1], match[2]) if match else None


def id_in_name(path: str, any_prefix: bool = False) -> TaskId | None:
    """`phase-3.md` may be about anything, so an unusual prefix counts only if the caller knows that it is a task."""
    stem = PurePosixPath(path).stem
    match = _FILE.match(stem)
    if not match or _DATED.match(stem):
        return None
    if not any_prefix and (match[1] or "").lower().rstrip("-_ ") not in _TASK_PREFIXES:
        return None
    return _normal(match[2], match[3])


def whole_number(task_id: TaskId) -> int:
    """The number that an id takes up: 4 for 4.5, and 0 for text."""
    first = str(task_id).partition(".")[0]
    return int(first) if first.isdecimal() and len(first) <= 15 else 0


def id_order(task_id: TaskId) -> tuple[str, tuple[int, ...]]:
    if isinstance(task_id, int):
        return "", (task_id,)
    return task_id.rstrip("0123456789."), tuple(int(part) for part in re.findall(r"\d{1,15}", task_id))


def with_number(written: str, old: int, new: int, count: int = 0) -> str:
    """Replaces an id's number, keeping its prefix and padding."""
    return re.sub(
        rf"(?<!\d)(?<!\d\.)0*{old}(?!\.?\d)", lambda match: str(new).zfill(len(match[0])), written, count=count
    )


def _normal(epic: str | None, number: str) -> TaskId:
    parts = [int(part) for part in number.split(".")]
    return parts[0] if len(parts) == 1 and not epic else (epic or "").lower() + ".".join(map(str, parts))
