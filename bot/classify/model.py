"""The linear model: a weight for each term and outcome. `python -m training.types.train` writes its file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from math import exp
from pathlib import Path

import orjson

from bot.classify.result import WORKFLOWS

OUTCOMES = (*WORKFLOWS, "question")  # a support question is none of the five, so it takes probability from them
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHT_UNIT = 0.01  # weights are stored as whole hundredths
BIAS = "(bias)"


@dataclass(frozen=True, slots=True)
class Model:
    weights: dict[str, list[int]]

    def scores(self, groups: Iterable[tuple[set[str], float]]) -> list[float]:
        scores = [weight * WEIGHT_UNIT for weight in self.weights[BIAS]]
        for terms, value in groups:
            for outcome, column in enumerate(zip(*filter(None, map(self.weights.get, terms)), strict=True)):
                scores[outcome] += sum(column) * value * WEIGHT_UNIT
        return scores

    def support(self, terms: Iterable[str], outcome: int) -> int:
        """How far these terms raise an outcome above the average one."""
        return sum(row[outcome] for row in map(self.weights.get, terms) if row)


@cache
def shipped_model() -> Model:
    return Model(orjson.loads(WEIGHTS_FILE.read_bytes()))


def softmax(scores: Sequence[float]) -> list[float]:
    top = max(scores)
    raised = [exp(score - top) for score in scores]
    total = sum(raised)
    return [value / total for value in raised]
