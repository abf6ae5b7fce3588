"""Correcting the shipped classifier by one repository's decisions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bot.learn.features import Features
from bot.learn.ridge import Matrix, Ridge, fit, sharpness, softmax

FEWEST_DECISIONS = 5
MOST_DECISIONS = 500
MOST_UNDECIDED = 200
DECIDED_PENALTY = 1.0
UNDECIDED_PENALTY = 2.0


@dataclass(frozen=True, slots=True)
class Case:
    features: Features
    shipped: Sequence[float]  # the shipped model's probabilities
    decided: int | None  # the position among them of a maintainer's choice


@dataclass(frozen=True, slots=True)
class Adaptation:
    ridge: Ridge
    strength: float

    def adapt(self, issue: Features, shipped: Sequence[float]) -> list[float]:
        correction = self.ridge.predict(_with_opinion(issue, shipped))
        return [float(chance) for chance in softmax(_log(np.array(shipped)) + self.strength * correction)]


@dataclass(frozen=True, slots=True)
class Trial:
    """How often each model is wrong about the decisions, the adapted one judging each without having seen it."""

    decisions: int
    shipped_errors: int
    adapted_errors: int


def learn_adaptation(cases: Sequence[Case]) -> tuple[Adaptation | None, Trial]:
    """None unless the adapted model wins the trial. Needs at least one decision.

    The learner predicts by how much the shipped model misses. Many maintainers only speak up when it is wrong, which
    alone would teach that it is always wrong; so undecided issues count, weakly, as needing no correction.
    """
    shipped = np.array([case.shipped for case in cases])
    is_decided = np.array([case.decided is not None for case in cases])
    truth = np.eye(shipped.shape[1])[[case.decided for case in cases if case.decided is not None]]
    misses = np.zeros_like(shipped)
    misses[is_decided] = truth - shipped[is_decided]
    examples = [_with_opinion(case.features, case.shipped) for case in cases]
    ridge, held_out = fit(examples, misses, np.where(is_decided, DECIDED_PENALTY, UNDECIDED_PENALTY))
    base = _log(shipped)
    judged = np.where(is_decided[:, None], misses + shipped, shipped)
    strength = sharpness(held_out, judged, base)

    def errors(scores: Matrix) -> int:
        return int((scores[is_decided].argmax(axis=1) != truth.argmax(axis=1)).sum())

    trial = Trial(len(truth), errors(base), errors(base + strength * held_out))
    wins = trial.decisions >= FEWEST_DECISIONS and trial.adapted_errors < trial.shipped_errors
    return Adaptation(ridge, strength) if wins else None, trial


def _with_opinion(issue: Features, shipped: Sequence[float]) -> Features:
    return replace(issue, traits=np.append(issue.traits, shipped).astype(np.float32))


def _log(probabilities: Matrix) -> Matrix:
    """The floor leaves room to overrule a model that is sure."""
    return np.asarray(np.log(probabilities + 0.002))
