"""Choosing one label for each issue, as `triagist learn` does."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bot.learn.features import Features
from bot.learn.ridge import MOST_EXAMPLES, Ridge, fit, sharpness, softmax


@dataclass(frozen=True, slots=True)
class Chooser:
    labels: tuple[str, ...]
    members: tuple[Ridge, ...]
    sharpness: float
    held_out: tuple[str, ...]  # the choice for each example, had it been left out

    def choose(self, issue: Features) -> tuple[str, float]:
        """The label and its probability."""
        chances = softmax(self.sharpness * np.mean([member.predict(issue) for member in self.members], axis=0))
        return self.labels[chances.argmax()], float(chances.max())


def learn_choice(examples: Sequence[Features], labels: Sequence[str]) -> Chooser:
    """Many examples are dealt out to several learners whose scores are averaged, so that time grows in step."""
    names = sorted(set(labels))
    truth = (np.array(labels)[:, None] == np.array(names)).astype(np.float64)
    order = random.Random(0).sample(range(len(examples)), len(examples))
    hands = math.ceil(len(examples) / MOST_EXAMPLES)
    members, held_out = [], np.empty_like(truth)
    for hand in range(hands):
        rows = order[hand::hands]
        member, held_out[rows] = fit([examples[row] for row in rows], truth[rows])
        members.append(member)
    choices = tuple(names[best] for best in held_out.argmax(axis=1))
    return Chooser(tuple(names), tuple(members), sharpness(held_out, truth), choices)
