"""The many ways in which real task files spell keys, statuses and priorities."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path
from typing import cast

from bot.tasks.values import Priority, Status

_TABLES: dict[str, dict[str, list[str]]] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_REMARK = re.compile(r"\(| [-–—] |:")
_CIRCUMSTANCE = re.compile(r"(?<=[a-z])[^\w\n]*(?:[,;.] | (?:on|by|at|since|until|as of) | \d)", re.IGNORECASE)
_BOX = re.compile(r"(?:[-*] )?\[([ xX])\]")


def plain(word: str) -> str:
    """Without case, spaces, punctuation and emoji, so that `In-Progress` meets `in_progress`."""
    return _letters(word[:100])


@lru_cache(maxsize=1024)
def _letters(word: str) -> str:
    return "".join(letter for letter in word.casefold() if letter.isalnum())


def _meanings(table: str) -> dict[str, str]:
    return {plain(word): meaning for meaning, words in _TABLES[table].items() for word in (meaning, *words)}


KEYS = {name: tuple(plain(key) for key in (name, *others)) for name, others in _TABLES["keys"].items()}
KNOWN_KEYS = _meanings("keys")
SECTIONS = _meanings("sections")
WORDS = {name: frozenset(map(plain, words)) for name, words in _TABLES["words"].items()}
_STATUSES = _meanings("status")
_PRIORITIES = _meanings("priority")


def read_status(written: str) -> Status | None:
    """Also from "Completed on Monday" and "[x] Done". A list of boxes, or an empty one, says nothing for sure."""
    if box := _BOX.match(written):
        status = read_status(written[box.end() :]) if written[0] == "[" and not _BOX.search(written, 1) else None
        return status if box[1] != " " or status == "pending" else None
    words = (written, _CIRCUMSTANCE.split(written[:100], maxsplit=1)[0])
    return cast(Status | None, next(filter(None, map(_STATUSES.get, map(_without_remark, words))), None))


def read_priority(written: str) -> Priority | None:
    return cast(Priority | None, _PRIORITIES.get(_without_remark(written)))


def spelled_like(current: str, word: str) -> str:
    """A status or priority in the style of the value that it replaces."""
    if current.isupper():
        return word.upper().replace("_", " " if " " in current else "-" if "-" in current else "_")
    if any(letter.isupper() for letter in current):
        return word.replace("_", "-" if "-" in current else "_" if "_" in current else " ").title()
    return word.replace("_", "-" if "-" in current else " " if " " in current else "_")


def _without_remark(written: str) -> str:
    return plain(_REMARK.split(written[:100], maxsplit=1)[0])
