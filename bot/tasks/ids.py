"""Task ids as people write them: `12`, `0012`, `TASK-012`, `#12`, `012-add-login`, `task-4.5`."""

import re
from pathlib import PurePosixPath

from bot.tasks.values import TaskId

_NUMBER = r"(?P<epic>epic-)?(?P<number>\d{1,15}(?:\.\d{1,6}){0,6})(?!\d)(?P<letter>[a-z](?![^\W_]))?"
_PREFIX = r"(?:(?P<prefix>[a-z]{1,20})[-_ ]?)?"
_ID = re.compile(rf"{_PREFIX}#?{_NUMBER}(?:\.md|:?[-_ ]+[^\W\d].*|[-_]\d+[^\W\d].*)?", re.I)
_FILE = re.compile(rf"{_PREFIX}{_NUMBER}(?![^\W_])", re.I)
_WORD = re.compile(r"(?=.{1,60}$)[a-z0-9]+(?:[-_.][a-z0-9]+)*", re.I | re.ASCII)
_UUID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-", re.I)
_DATED = re.compile(r"(?:19|20)\d\d-?[01]\d-?[0-3]\d(?!\d)")
_DECORATION = re.compile(r"^[^\w#]+|\W+$")
_TASK_PREFIXES = ("", "t", "task", "tasks", "issue")


def parse_id(written: str, with_series: bool = False) -> TaskId | None:
    """`with_series` keeps the AUTH of `AUTH-001`. An id without a number, such as `add-login`, is its own text."""
    written = _DECORATION.sub("", written[:200])
    if (match := _ID.fullmatch(written)) and not _UUID.match(written):
        return _normal(match, with_series)
    return written.lower().removesuffix(".md") if _WORD.fullmatch(written) else None


def id_in_name(path: str, any_prefix: bool = False, with_series: bool = False) -> TaskId | None:
    """`phase-3.md` and `3d-map.md` may be about anything, so they count only if the caller knows a task."""
    stem = PurePosixPath(path).stem
    match = _FILE.match(stem)
    if not match or _DATED.match(stem) or (not any_prefix and (_series(match) or match["letter"])):
        return None
    return _normal(match, with_series)


def whole_number(task_id: TaskId) -> int:
    """The number that an id takes up: 4 for 4.5, 4a and auth-4, and 0 for text."""
    match = re.fullmatch(r"(?:[a-z]+-)?(\d{1,15})(?:\.[\d.]+)?[a-z]?", str(task_id))
    return int(match[1]) if match else 0


def id_order(task_id: TaskId) -> tuple[str, tuple[int, ...]]:
    if isinstance(task_id, int):
        return "", (task_id,)
    return re.split(r"\d", task_id)[0], tuple(int(part) for part in re.findall(r"\d{1,15}", task_id))


def with_number(written: str, old: int, new: int, count: int = 0) -> str:
    """Replaces an id's number, keeping its prefix and padding."""
    return re.sub(
        rf"(?<!\d)(?<!\d\.)0*{old}(?!\.?\d)", lambda match: str(new).zfill(len(match[0])), written, count=count
    )


def _series(match: re.Match[str]) -> str:
    prefix = (match["prefix"] or "").lower()
    return "" if prefix in _TASK_PREFIXES else f"{prefix}-"


def _normal(match: re.Match[str], with_series: bool) -> TaskId:
    number = ".".join(str(int(part)) for part in match["number"].split("."))
    text = f"{_series(match) if with_series else ''}{match['epic'] or ''}{number}{match['letter'] or ''}".lower()
    return int(text) if text.isdecimal() else text
