"""`create 1,3-5`, `create all` and `cancel`, as people type them."""

import re
from dataclasses import dataclass

from bot.errors import UserError

_REQUEST = re.compile(r"(?:(cancel|dismiss)|(?:create|approve)(?![\w-]):? ?(.*?)|(all))[.!]?", re.IGNORECASE)
_NUMBERS = re.compile(r"(?:all|and|to|[\d\s,;#&.–—-])*", re.IGNORECASE)
_RANGE = re.compile(r"#?([0-9]{1,6})(?:-#?([0-9]{1,6}))?")


@dataclass(frozen=True, slots=True)
class Request:
    cancels: bool
    selection: str = ""  # empty for the ticked items


def read_request(arguments: str) -> Request | None:
    """None for anything else, such as the note "Create a status page"."""
    found = _REQUEST.fullmatch(arguments.strip())
    if not found:
        return None
    selection = found[2] or found[3] or ""
    is_selection = _NUMBERS.fullmatch(selection) or re.match(r"#?\d+(?:[,;-]|$)", selection) or " " not in selection
    return Request(bool(found[1]), selection.lower()) if is_selection else None


def read_numbers(selection: str, count: int) -> set[int]:
    if selection == "all":
        return set(range(1, count + 1))
    numbers: set[int] = set()
    joined = re.sub(r" ?(?:[-–—]|\.\.|\bto\b) ?", "-", selection)
    for part in re.sub(r"[,;&]|\band\b", " ", joined).split() or [selection]:
        if not (span := _RANGE.fullmatch(part)):
            raise UserError(f"`{part}` is not a number or a range. Write them as in `1,3-5`, or `all`.")
        first, last = sorted((int(span[1]), int(span[2] or span[1])))
        if first < 1 or last > count:
            raise UserError(f"The list has no item {last if first else 0}: it runs from 1 to {count}.")
        numbers.update(range(first, last + 1))
    return numbers
