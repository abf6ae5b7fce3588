"""The learner: kernel ridge regression, which also tells exactly what it would have said of each example unseen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.learn.features import VIEW_SHIFT, VIEWS, Features

Matrix = NDArray[np.float64]

MOST_EXAMPLES = 1500  # time grows with the cube of this
PENALTY = 0.25
_VIEW_SHARES = np.array(list(VIEWS.values())) / sum(VIEWS.values())


@dataclass(frozen=True, slots=True)
class Ridge:
    vocabulary: NDArray[np.uint32]  # the terms that at least two examples have, sorted
    starts: NDArray[np.int32]  # where each term's examples begin in `holders`, and the end of the last
    holders: NDArray[np.uint16]
    scales: Matrix  # views by examples: one over the length of each view
    traits: NDArray[np.float32]  # examples by traits
    weights: Matrix  # examples by outputs

    def predict(self, issue: Features) -> Matrix:
        return self.resemblance(issue) @ self.weights

    def resemblance(self, issue: Features) -> Matrix:
        """To each example. The square lets two signs count for more together, such as a template and a phrase."""
        count = len(self.traits)
        places = self.vocabulary.searchsorted(issue.terms)
        inside = places < len(self.vocabulary)
        places = places[inside][self.vocabulary[places[inside]] == issue.terms[inside]]
        first, uses = self.starts[places], self.starts[places + 1] - self.starts[places]
        views = (self.vocabulary[places] >> VIEW_SHIFT).astype(np.intp)
        squares = _rarity(uses, count) ** 2
        shares = squares * (_VIEW_SHARES * _scale(np.bincount(views, squares, len(VIEWS))))[views]
        holders = self.holders[np.repeat(first - (np.cumsum(uses) - uses), uses) + np.arange(uses.sum())]
        shared = np.bincount(np.repeat(views * count, uses) + holders, np.repeat(shares, uses), self.scales.size)
        linear = (shared.reshape(self.scales.shape) * self.scales).sum(axis=0) + self.traits @ issue.traits
        return np.asarray(1 + linear + linear**2)


def fit(examples: Sequence[Features], targets: Matrix, penalties: Matrix | float = PENALTY) -> tuple[Ridge, Matrix]:
    """The model, and its leave-one-out predictions. An example with a higher penalty counts for less."""
    count = len(examples)
    terms = np.concatenate([example.terms for example in examples])
    holders = np.repeat(np.arange(count, dtype=np.uint16), [len(example.terms) for example in examples])
    vocabulary, uses = np.unique(terms, return_counts=True)
    holders = holders[np.argsort(terms, kind="stable")][np.repeat(uses > 1, uses)]
    vocabulary, uses = vocabulary[uses > 1], uses[uses > 1]
    cells = np.repeat((vocabulary >> VIEW_SHIFT).astype(np.intp) * count, uses) + holders
    squares = np.bincount(cells, np.repeat(_rarity(uses, count) ** 2, uses), len(VIEWS) * count)
    ridge = Ridge(
        vocabulary,
        starts=np.append(0, np.cumsum(uses)).astype(np.int32),
        holders=holders,
        scales=_scale(squares).reshape(len(VIEWS), count),
        traits=np.array([example.traits for example in examples]),
        weights=np.empty_like(targets),
    )
    kernel = np.array([ridge.resemblance(example) for example in examples])
    kernel[np.diag_indices(count)] += penalties
    inverse = np.linalg.inv(kernel)
    np.matmul(inverse, targets, out=ridge.weights)
    return ridge, targets - ridge.weights / np.diag(inverse)[:, None]


def softmax(scores: Matrix) -> Matrix:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def sharpness(scores: Matrix, truth: Matrix, base: Matrix | float = 0) -> float:
    """The factor on held-out scores that makes `softmax(base + factor * scores)` honest probabilities."""
    # One imagined example of each outcome keeps a few lucky hits from looking like certainty.
    hedged = (truth * len(truth) + 1) / (len(truth) + truth.shape[1])
    factors = np.geomspace(0.1, 20, 60)
    losses = [-(hedged * np.log(softmax(base + factor * scores) + 1e-12)).sum() for factor in factors]
    return float(factors[np.argmin(losses)])


def _rarity(uses: NDArray[np.integer], count: int) -> Matrix:
    return np.asarray(1 + np.log((count + 1) / (uses + 1)))


def _scale(squared_lengths: NDArray[np.number]) -> Matrix:
    return np.asarray(1 / np.sqrt(np.maximum(squared_lengths, 1)))
