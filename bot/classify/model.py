"""The linear model: a weight for each term and outcome. `python -m training.types.train` writes its file."""

from collections.abc import Iterable, Sequence
from functools import cache
from math import exp
from pathlib import Path

import orjson

from bot.classify.packed import Packing
from bot.classify.result import WORKFLOWS

OUTCOMES = (*WORKFLOWS, "question")  # a support question is none of the five, so it takes probability from them
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHT_UNIT = 0.01  # weights are stored as whole hundredths
BIAS = "(bias)"

_PACKING = Packing(len(OUTCOMES))


class Model:
    def __init__(self, weights: dict[str, list[int]]) -> None:
        self.terms = {term: _PACKING.pack(row) for term, row in weights.items()}
        self._bias = [weight * WEIGHT_UNIT for weight in weights[BIAS]]

    def scores(self, groups: Iterable[tuple[Iterable[str], float]]) -> list[float]:
        scores = self._bias
        for terms, value in groups:
            unit = value * WEIGHT_UNIT
            scores = [score + total * unit for score, total in zip(scores, self.totals(terms), strict=True)]
        return list(scores)

    def totals(self, terms: Iterable[str]) -> tuple[int, ...]:
        """How far these terms raise each outcome above the average one."""
        return _PACKING.totals(filter(None, map(self.terms.get, terms)))


@cache
def shipped_model() -> Model:
    return Model(orjson.loads(WEIGHTS_FILE.read_bytes()))


def softmax(scores: Sequence[float]) -> list[float]:
    top = max(scores)
    raised = [exp(score - top) for score in scores]
    total = sum(raised)
    return [value / total for value in raised]
