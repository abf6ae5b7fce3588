"""Labelled notes.

A line that starts with `%%%%` opens a note, and may give its kind and its source. `[[R|words]]` marks an item as
RECOMMENDED, D as DEFAULT and A as ALTERNATIVE. An item with a small letter is optional, and counts neither way.
"""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_ITEM = re.compile(r"\[\[([RDArda])\|(.+?)\]\]", re.DOTALL)
_OPENING = re.compile(r"^%%%%[^\S\n]*(\S*)[^\S\n]*([^:\s]*).*\n", re.MULTILINE)


class Note(NamedTuple):
    kind: str
    source: str  # a project; "" for a written note
    text: str
    items: list[tuple[str, str]]  # the letter and the words


def marked_notes(files: Iterable[Path]) -> Iterator[Note]:
    for file in files:
        parts = _OPENING.split(file.read_text(encoding="utf-8"))
        for kind, source, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            yield Note(kind, source, _ITEM.sub(r"\2", text), _ITEM.findall(text))
