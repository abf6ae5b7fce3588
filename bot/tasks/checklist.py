"""The acceptance criteria and subtasks in a task file's body."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.errors import UserError
from bot.tasks.document import newline_of, parse, visible
from bot.tasks.spellings import SECTIONS, plain

HEADINGS = {"criteria": "Acceptance Criteria", "notes": "Notes", "subtasks": "Subtasks"}

_LINE = re.compile(
    r"^(?:\ufeff? {0,3}(?P<marks>#{1,6})[ \t\xa0]+(?P<heading>[^\r\n]*)"
    r"|\*\*(?P<label>[^*\r\n]{1,60})\*\*:?[ \t]*\r?$"
    r"|[ \t\xa0]*(?:[-*+]|\d{1,9}[.)])[ \t\xa0]+\[(?P<box>[ \xa0xX])\][ \t\xa0]+(?P<item>\S[^\r\n]*))",
    re.MULTILINE,
)
_RANGE = re.compile(r"(\d{1,6})(?:[-–](\d{1,6}))?")
_LABEL_LEVEL = 7


@dataclass(frozen=True, slots=True)
class Item:
    number: int  # criteria are counted first, then subtasks
    kind: str  # criteria or subtasks
    text: str
    ticked: bool
    box: int  # the place of the character between the brackets


def read_items(text: str) -> list[Item]:
    boxes = [(kind, line) for kind, line in _lines(text) if line["box"] and kind in ("criteria", "subtasks")]
    boxes.sort(key=lambda box: box[0])
    return [
        Item(number, kind, line["item"].strip(), line["box"] in "xX", line.start("box"))
        for number, (kind, line) in enumerate(boxes, 1)
    ]


def choose(items: Sequence[Item], wanted: str) -> list[Item]:
    """`all`, `criteria`, `subtasks`, numbers such as `1,3-5`, or words that only one item holds."""
    if not items:
        raise UserError("This task has no acceptance criteria or subtasks to tick.")
    if plain(wanted) == "all":
        return list(items)
    if (kind := SECTIONS.get(plain(wanted))) in ("criteria", "subtasks"):
        return [item for item in items if item.kind == kind]
    parts = [_RANGE.fullmatch(part) for part in wanted.replace(",", " ").split()]
    if not parts:
        raise UserError("Say what to tick: numbers such as 1,3-5, some of an item's words, criteria, subtasks or all.")
    if all(parts):
        ranges = [sorted((int(part[1]), int(part[2] or part[1]))) for part in parts if part]
        if any(low < 1 or high > len(items) for low, high in ranges):
            raise UserError(f"This task's items are numbered 1 to {len(items)}.")
        return [item for item in items if any(low <= item.number <= high for low, high in ranges)]
    words = wanted.strip("\"'“” ").casefold()
    found = [item for item in items if words == item.text.casefold()]
    found = found or [item for item in items if words in item.text.casefold()]
    if len(found) != 1:
        raise UserError(f'{len(found) or "No"} items hold the words "{words}". Use the number that `show` gives.')
    return found


def set_ticks(text: str, items: Sequence[Item], ticked: bool) -> str:
    letters = list(text)
    for item in items:
        if item.ticked != ticked:
            letters[item.box] = "x" if ticked else " "
    return "".join(letters)


def append_to_section(text: str, kind: str, lines: Sequence[str]) -> str:
    """Adds lines at the end of a section, which is created if the file lacks it."""
    if not lines:
        return text
    newline, inside, end = newline_of(text), False, len(text)
    for found, line in _lines(text):
        if inside and found != kind:
            end = line.start()
            break
        inside = found == kind
    end = len(text[:end].rstrip())
    lead = [] if inside else ["", f"## {HEADINGS[kind]}"]
    gap = [""] if inside and kind == "notes" else []
    return text[:end] + newline + newline.join([*lead, *gap, *lines]) + text[end:]


def _lines(text: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Each heading and checkbox, with the kind of section that it lies in."""
    kind, opened_at = "", 0
    for line in _LINE.finditer(visible(text, parse(text).front_end)):
        if not line["box"]:
            level = len(line["marks"]) if line["marks"] else _LABEL_LEVEL
            named = SECTIONS.get(plain((line["heading"] or line["label"] or "")[:100].partition("(")[0]), "")
            if not kind or level <= opened_at or (named and named != "notes"):
                kind, opened_at = named if level > 1 else "", level
        yield kind, line
