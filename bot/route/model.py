"""Three linear models over one table of weights: the kind of work, its complexity, and the five forcing flags."""

import math
from dataclasses import dataclass
from functools import cache, lru_cache
from heapq import nlargest

from bot.classify.packed import Packing
from bot.errors import UserError
from bot.route.features import term_groups
from bot.route.rules import FOLDER, missing_rule
from bot.route.signals import Signals
from bot.route.values import AGENTS, COMPLEXITIES, FORCING_FLAGS, Complexity, Flag

WEIGHTS_FILE = FOLDER / "weights.tsv"
COLUMNS: tuple[str, ...] = (*AGENTS, *COMPLEXITIES, *FORCING_FLAGS)
SCALE = 100  # weights are stored as whole hundredths

_PACKING = Packing(len(COLUMNS))
_FILLERS = frozenset({"with", "from", "when", "that", "this", "should", "after", "into", "does", "have", "their"})

Weights = dict[str, str]  # term -> a number for each column; most are never needed, so they stay text


@dataclass(frozen=True, slots=True)
class Estimate:
    agents: dict[str, float]  # probabilities
    complexity: Complexity
    flags: dict[Flag, float]  # log-odds, shifted so that a flag is raised above 0


@cache
def weights() -> Weights:
    try:
        return dict(line.split("\t") for line in WEIGHTS_FILE.read_text(encoding="utf-8").split("\n")[1:-1])
    except (OSError, ValueError) as error:
        raise UserError(f"{missing_rule(str(WEIGHTS_FILE))}. Reinstall Triagist.") from error


@lru_cache(maxsize=8_000)
def _packed(row: str) -> int:
    return _PACKING.pack(map(int, row.split()))


def estimate(seen: Signals, table: Weights) -> Estimate:
    totals = [0.0] * len(COLUMNS)
    for terms, value in term_groups(seen):
        sums = _PACKING.totals(map(_packed, filter(None, map(table.get, terms))))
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
        and (weight := _PACKING.totals([_packed(row)])[column]) > 0
    }
    return tuple(nlargest(2, weighed, key=weighed.__getitem__))
