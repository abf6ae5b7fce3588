"""What a list is, where no heading says so: part of a changelog, things to do, or bugs."""

import re
from collections.abc import Sequence

from bot.extract.faults import reports_a_fault
from bot.extract.genres import LOOKS_AHEAD
from bot.extract.grammar import is_command, protect
from bot.extract.verbs import is_past
from bot.text.blocks import Block

YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_VERSION = re.compile(r"(?!^\d\.\d [a-z])(?:^|[\s\[])v?\d+\.\d+(?:\.\d+|\.x)?\b", re.IGNORECASE)
_CREDIT = re.compile(
    r"(?:#\d+|@[\w-]+|\b[0-9a-f]{7,10})\)?\.?$|^(?:bugfix|enhancement|change|fix|enh|chg|sec) #\d+", re.IGNORECASE
)
_COMMIT = re.compile(r"\((?=[a-f]*\d)[0-9a-f]{7,12}\)|by @[\w-]+ in (?:#\d|http)")


def task_lists(blocks: Sequence[Block]) -> set[tuple[str, ...]]:
    """The sections where most entries are commands, which makes the others work as well."""
    entries: dict[tuple[str, ...], list[Block]] = {}
    parents = {block.parent for block in blocks} | {block.lead_in for block in blocks}
    for index, block in enumerate(blocks):
        is_entry = block.kind == "item" or (block.kind == "paragraph" and len(block.text) < 120)
        if is_entry and block.parent is None and index not in parents:
            entries.setdefault(block.headings, []).append(block)
    return {
        headings
        for headings, section in entries.items()
        if len(section) > 3 and sum(is_command(block.text) for block in section[:8]) >= min(3, len(section) / 2)
    }


def fault_lists(blocks: Sequence[Block]) -> set[tuple[str, ...]]:
    """The sections where several entries tell of bugs, so that a mere "only" or "not" in the others does too."""
    entries: dict[tuple[str, ...], list[str]] = {}
    for block in blocks:
        if block.kind == "item" and block.parent is None and block.text.count(" ") > 1:
            entries.setdefault(block.headings, []).append(block.text)
    return {
        headings
        for headings, texts in entries.items()
        if sum(reports_a_fault(protect(text[:300]), strictly=True) for text in texts[:12]) > 1
    }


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
        if version is None or any(map(LOOKS_AHEAD.search, headings)):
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
