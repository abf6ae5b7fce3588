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
BIAS = ("cue", "(bias)")  # the group and the term that every issue has

_STEPS = 4_096  # a term's value is rounded to these, since packed rows multiply by whole numbers only
_PACKING = Packing(len(OUTCOMES))


class Model:
    def __init__(self, weights: dict[str, dict[str, list[int]]]) -> None:
        self.groups = {
            group: dict(zip(rows, map(_PACKING.pack, rows.values()), strict=True)) for group, rows in weights.items()
        }

    def scores(self, groups: Iterable[tuple[str, Iterable[str], float]]) -> list[float]:
        packed = [self._sum(group, terms) * round(value * _STEPS) for group, terms, value in groups]
        packed.append(self.groups[BIAS[0]][BIAS[1]] * _STEPS)
        return [total * WEIGHT_UNIT / _STEPS for total in _PACKING.totals(packed)]

    def totals(self, **groups: Iterable[str]) -> tuple[int, ...]:
        """How far these terms raise each outcome above the average one."""
        return _PACKING.totals(map(self._sum, groups, groups.values()))

    def _sum(self, group: str, terms: Iterable[str]) -> int:
        return sum(filter(None, map(self.groups[group].get, terms)))


@cache
def shipped_model() -> Model:
    return Model(orjson.loads(WEIGHTS_FILE.read_bytes()))


def softmax(scores: Sequence[float]) -> list[float]:
    top = max(scores)
    raised = [exp(score - top) for score in scores]
    total = sum(raised)
    return [value / total for value in raised]
