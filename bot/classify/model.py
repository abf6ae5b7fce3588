"""The linear model: a weight for each term and outcome. `python -m training.types.train` writes its file."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import exp
from operator import lshift
from pathlib import Path

import orjson

from bot.classify.result import WORKFLOWS

OUTCOMES = (*WORKFLOWS, "question")  # a support question is none of the five, so it takes probability from them
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHT_UNIT = 0.01  # weights are stored as whole hundredths
BIAS = "(bias)"

_BITS = 24
_SHIFTS = tuple(range(0, _BITS * len(OUTCOMES), _BITS))
_MIDDLE = 1 << _BITS - 1  # sums start here, so that a negative one borrows nothing from its neighbour
_MIDDLES = sum(_MIDDLE << shift for shift in _SHIFTS)


class Model:
    """Each term's weights are packed into one integer, so that one `sum` adds up all six outcomes."""

    def __init__(self, weights: dict[str, list[int]]) -> None:
        self.terms = {term: sum(map(lshift, row, _SHIFTS)) for term, row in weights.items()}

    def scores(self, groups: Iterable[tuple[Iterable[str], float]]) -> list[float]:
        scores = [0.0] * len(OUTCOMES)
        for terms, value in [([BIAS], 1.0), *groups]:
            for outcome, total in enumerate(self.totals(terms)):
                scores[outcome] += total * value * WEIGHT_UNIT
        return scores

    def totals(self, terms: Iterable[str]) -> list[int]:
        """How far these terms raise each outcome above the average one."""
        packed = sum(filter(None, map(self.terms.get, terms)), _MIDDLES)
        return [(packed >> shift) % (2 * _MIDDLE) - _MIDDLE for shift in _SHIFTS]


@cache
def shipped_model() -> Model:
    return Model(orjson.loads(WEIGHTS_FILE.read_bytes()))


def softmax(scores: Sequence[float]) -> list[float]:
    top = max(scores)
    raised = [exp(score - top) for score in scores]
    total = sum(raised)
    return [value / total for value in raised]
