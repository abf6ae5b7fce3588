"""Changelogs, whose entries read like orders but are done."""

import re
from collections.abc import Sequence

from bot.extract.verbs import is_past
from bot.text.blocks import Block

YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_VERSION = re.compile(r"(?!^\d\.\d [a-z])(?:^|[\s\[])v?\d+\.\d+(?:\.\d+|\.x)?\b", re.IGNORECASE)
_CREDIT = re.compile(
    r"(?:#\d+|@[\w-]+|\b[0-9a-f]{7,10})\)?\.?$|^(?:bugfix|enhancement|change|fix|enh|chg|sec) #\d+", re.IGNORECASE
)
_COMMIT = re.compile(r"\((?=[a-f]*\d)[0-9a-f]{7,12}\)|by @[\w-]+ in (?:#\d|http)")


def history_sections(blocks: Sequence[Block]) -> set[tuple[str, ...]]:
    """The sections of a changelog: under a released version, or mostly in the past tense or credited to a change."""
    entries: dict[tuple[str, ...], list[Block]] = {}
    for block in blocks:
        entries.setdefault(block.headings, []).append(block)
    found = set()
    for headings, section in entries.items():
        if sum(bool(_COMMIT.search(block.text[-60:])) for block in section) * 2 > len(section):
            found.add(headings)
        version = next((heading for heading in headings if _VERSION.search(heading[:60])), None)
        if version is None or any(
            re.search(
                r"road ?map|plan|to-?do|next|future|upcoming|target|due|goals|action|meeting|retro",
                heading,
                re.IGNORECASE,
            )
            for heading in headings
        ):
            continue
        items = [block.text for block in section if block.kind == "item" and block.ticked is None]
        recorded = sum(
            bool(_CREDIT.search(text[-40:]) or _CREDIT.match(text) or is_past(text.partition(" ")[0])) for text in items
        )
        if (
            YEAR.search(version)
            or recorded * 4 > len(items)
            or (items and re.fullmatch(r"\W*(?:v|version |release )?[\d.]+\W*", version, re.IGNORECASE))
        ):
            found.add(headings)
    return found
