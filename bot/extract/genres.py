"""What a text is, where no heading says so: a changelog, a manual, or a bare list of things to do."""

import re
from collections.abc import Sequence

from bot.extract.grammar import is_command
from bot.extract.verbs import is_past
from bot.text.blocks import Block

YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_VERSION = re.compile(r"(?!^\d\.\d [a-z])(?:^|[\s\[])v?\d+\.\d+(?:\.\d+|\.x)?\b", re.IGNORECASE)
_CREDIT = re.compile(
    r"(?:#\d+|@[\w-]+|\b[0-9a-f]{7,10})\)?\.?$|^(?:bugfix|enhancement|change|fix|enh|chg|sec) #\d+", re.IGNORECASE
)
_COMMIT = re.compile(r"\((?=[a-f]*\d)[0-9a-f]{7,12}\)|by @[\w-]+ in (?:#\d|http)")
_TEACHES = re.compile(
    r"(?<!can )(?<!could )(?<!thank )\byour?\b|\b(?:note that|for example|as follows|the following|by default|must)\b"
)
_DELIBERATES = re.compile(r"\b(?:we|i|our|let's|todo|maybe|bugs?|fix)\b|(?<!\S)@\w")
_GUIDE_TITLE = re.compile(
    r"^\w+ing (?:an?|the|your|to|with) |^`|^(?:Class|Event|Step \d)|(?i:\bguide(?:lines)?$|\bapi$)"
)
_SAMPLE = 20_000  # characters


def is_manual(blocks: Sequence[Block]) -> bool:
    """Whether it teaches a reader, so that its commands and rules are not the authors' work."""
    prose = " ".join(block.text for block in blocks if block.kind != "code")[:_SAMPLE].lower()
    signs = len(_TEACHES.findall(prose)) + sum(
        block.kind == "code" or 2 * (block.kind == "heading" and bool(_GUIDE_TITLE.search(block.text[:100])))
        for block in blocks[:200]
    )
    return signs >= 2 and signs > len(_DELIBERATES.findall(prose))


def task_lists(blocks: Sequence[Block]) -> set[tuple[str, ...]]:
    """The sections where most entries are commands, which makes the others work as well."""
    entries: dict[tuple[str, ...], list[Block]] = {}
    parents = {block.parent for block in blocks}
    for index, block in enumerate(blocks):
        if block.kind == "item" and block.parent is None and index not in parents:
            entries.setdefault(block.headings, []).append(block)
    return {
        headings
        for headings, section in entries.items()
        if len(section) > 3 and sum(is_command(block.text) for block in section[:8]) >= min(3, len(section) / 2)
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
