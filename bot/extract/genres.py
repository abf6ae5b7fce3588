"""Whether text is notes at all, or a manual or a changelog, whose commands and rules are nobody's work.

A logistic regression (training/notes/genres.py) reads each run of sections.
"""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Literal

from bot.extract.data import load_rows
from bot.text.blocks import Block

Genre = Literal["manual", "reference", "history"]  # a reference is a manual beyond doubt
GENRES: tuple[Genre, ...] = ("manual", "history")
SCALE = 100
_SURE = 0.0  # log-odds
_CERTAIN = 2.0
_SHORTEST_RUN = 1_200  # characters
_SHORTEST_MANUAL = 250
LOOKS_AHEAD = re.compile(
    r"road ?map|\bplan|to-?do|next|future|upcoming|target|\bdue|goals|action|meeting|retro|milestone|ideas|\bsync\b"
    r"|left"
    r"|remaining|(?:^|things |work |tasks )for |before|blocker",
    re.IGNORECASE,
)
_MAKES = re.compile(r"(?:^|\. )(?:Add|Fix|Implement|Write|Document|Refactor|Investigate|Migrate) ", re.MULTILINE)
_LONGEST_SAMPLE = 3_000
_WORD = re.compile(r"[a-z]+(?:'[a-z]+)?|\?")
_SHAPES = {
    name: re.compile(pattern, re.MULTILINE)
    for name, pattern in {
        "version first": r"^\W{0,6}(?:\S+ ){0,3}[(\[]?v?\d+\.\d+\S*(?:$| [-(\d])",
        "version and date": r"\d\.\d+\b.{0,40}\b(?:19|20)\d\d\b|\b(?:19|20)\d\d\b.{0,16}\d\.\d",
        "credit": r"(?:#\d+|@[\w-]+|/pull/\d+|\b(?=[a-f]*\d)[0-9a-f]{7,10})\)?\.?$",
        "address": r"\w@\w+\.\w",
        "file first": r"^\W{0,2}[\w/-]+\.\w+(?: \(.{1,40}\))?:",
        "past first": r"^\W{0,2}(?:added|fixed|removed|changed|updated|improved|bumped)\b",
    }.items()
}


def genres(blocks: Sequence[Block]) -> list[Genre | None]:
    """One for each block; None for notes."""
    runs = list(_runs(blocks))
    scores = [_scores(run) for run in runs]
    overall = [sum(column) / len(runs) for column in zip(*scores, strict=True)]
    found: list[Genre | None] = []
    for run, own in zip(runs, scores, strict=True):
        odds, genre = max(((near + far) / 2, genre) for near, far, genre in zip(own, overall, GENRES, strict=True))
        genre = "reference" if genre == "manual" and odds > _CERTAIN else genre
        found += [genre if odds > _SURE else None] * len(run)
    return found


def terms(blocks: Sequence[Block]) -> set[str]:
    """Its words, the words of its headings, and the shapes of its lines. Bullets and other markup count for little."""
    blocks = blocks[:60]
    prose = "\n".join(block.text for block in blocks if block.kind != "code")[:_LONGEST_SAMPLE].lower()
    whole = "\n".join(block.text[:600] for block in blocks)[:_LONGEST_SAMPLE].lower()
    found = set(_WORD.findall(prose.replace("’", "'")))
    found.update(f"^{word}" for word in _WORD.findall(whole.partition("\n")[0][:60]))
    for name, shape in _SHAPES.items():
        found.update(f"<{name} {count}>" for count, _ in zip(range(3), shape.finditer(whole), strict=False))
    found.update(f"<code {count}>" for count in range(min(2, sum(block.kind == "code" for block in blocks))))
    return found


def _runs(blocks: Sequence[Block]) -> Iterator[Sequence[Block]]:
    start, length, left = 0, 0, sum(len(block.text) for block in blocks)
    for index, block in enumerate(blocks):
        if block.kind == "heading" and min(length, left * 2) > _SHORTEST_RUN:
            yield blocks[start:index]
            start, length = index, 0
        length, left = length + len(block.text), left - len(block.text)
    yield blocks[start:]


def _scores(run: Sequence[Block]) -> tuple[float, float]:
    """The log-odds of each of GENRES. A line or two are no manual, nor is a string of tasks; a plan is no changelog."""
    table = _weights()
    rows = [table[term] for term in terms(run) & table.keys()]
    manual, history = (
        (sum(row[column] for row in rows) / math.sqrt(len(rows) + 1) + bias) / SCALE
        for column, bias in enumerate(table["<bias>"])
    )
    prose = "\n".join(block.text for block in run[:60] if block.kind != "heading")[:_LONGEST_SAMPLE]
    if not any(block.kind == "code" for block in run[:60]):
        manual -= 4 * max(0, 1 - len(prose) / _SHORTEST_MANUAL)
    if len(_MAKES.findall(prose)) > max(1, len(prose) / 200):
        manual = min(manual, -1)
    is_a_plan = any(LOOKS_AHEAD.search(title[:80]) for block in run[:1] for title in (*block.headings, block.text))
    return manual, min(history, -1) if is_a_plan else history


@cache
def _weights() -> dict[str, tuple[int, ...]]:
    return {term: tuple(map(int, row.split())) for term, row in load_rows("genres").items()}
