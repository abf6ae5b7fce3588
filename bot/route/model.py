"""Three linear models over one table of weights: the kind of work, its complexity, and the five forcing flags."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from heapq import nlargest
from struct import Struct
from struct import error as StructError

from bot.classify.packed import Packing
from bot.errors import UserError
from bot.route.features import term_groups
from bot.route.rules import FOLDER, missing_rule
from bot.route.signals import Signals
from bot.route.values import AGENTS, COMPLEXITIES, FORCING_FLAGS, Complexity, Flag

WEIGHTS_FILE = FOLDER / "weights.bin"  # the terms, one a line; a zero byte; then a ROW for each term
COLUMNS: tuple[str, ...] = (*AGENTS, *COMPLEXITIES, *FORCING_FLAGS)
SCALE = 100  # weights are stored as whole hundredths
ROW = Struct(f"<{len(COLUMNS)}h")

_PACKING = Packing(len(COLUMNS))
_FILLERS = frozenset({"with", "from", "when", "that", "this", "should", "after", "into", "does", "have", "their"})

Weights = dict[str, int]  # term -> its columns, packed


@dataclass(frozen=True, slots=True)
class Estimate:
    agents: dict[str, float]  # probabilities
    complexity: Complexity
    flags: dict[Flag, float]  # log-odds, shifted so that a flag is raised above 0


@cache
def weights() -> Weights:
    try:
        terms, _, rows = WEIGHTS_FILE.read_bytes().partition(b"\0")
        return packed(terms.decode().split("\n"), ROW.iter_unpack(rows))
    except (OSError, ValueError, StructError) as error:
        raise UserError(f"{missing_rule(str(WEIGHTS_FILE))}. Reinstall Triagist.") from error


def packed(terms: Iterable[str], rows: Iterable[Sequence[int]]) -> Weights:
    return dict(zip(terms, map(_PACKING.pack, rows), strict=True))


def estimate(seen: Signals, table: Weights) -> Estimate:
    totals = [0.0] * len(COLUMNS)
    for terms, value in term_groups(seen):
        sums = _PACKING.totals(filter(None, map(table.get, terms)))
        totals = [total + part * value / SCALE for total, part in zip(totals, sums, strict=True)]
    by_column = dict(zip(COLUMNS, totals, strict=True))
    odds = [math.exp(by_column[agent]) for agent in AGENTS]
    whole = sum(odds)
    return Estimate(
        {agent: share / whole for agent, share in zip(AGENTS, odds, strict=True)},
        max(COMPLEXITIES, key=by_column.__getitem__),
        {flag: by_column[flag] for flag in FORCING_FLAGS},
    )


def telling_words(seen: Signals, name: str, table: Weights) -> tuple[str, ...]:
    """The title's words that weigh most for this agent or flag."""
    column = COLUMNS.index(name)
    weighed = {
        word: weight
        for word, form in zip(seen.title.words, seen.title.forms, strict=True)
        if len(word) > 3
        and word not in _FILLERS
        and (row := table.get(f"t {form}"))
        and (weight := _PACKING.totals([row])[column]) > 0
    }
    return tuple(nlargest(2, weighed, key=weighed.__getitem__))
