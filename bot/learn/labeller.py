"""Learning a repository's own labels, any number to an issue."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np
from numpy.typing import NDArray

from bot.learn.features import Features
from bot.learn.ridge import Matrix, Ridge, fit

PRECISION = 0.9
FEWEST_USES = 10
MOST_LABELS = 100
LOWEST_SCORE = 0.5


@dataclass(frozen=True, slots=True)
class Labeller:
    ridge: Ridge
    labels: NDArray[np.str_]
    thresholds: Matrix  # infinite for a label that is never precise enough
    together: NDArray[np.bool_]  # labels by labels: whether people use both on one issue

    def suggest(self, issue: Features, present: Iterable[str]) -> list[str]:
        """The labels to add. With `bug` present, `enhancement` is not added, unless the history has them together."""
        scores = self.ridge.predict(issue)
        names = set(map(str.casefold, present))
        chosen = [at for at, label in enumerate(self.labels.tolist()) if label.casefold() in names]
        added = []
        for at in np.argsort(-scores).tolist():
            if scores[at] >= self.thresholds[at] and at not in chosen and self.together[at, chosen].all():
                chosen.append(at)
                added.append(str(self.labels[at]))
        return added


@dataclass(frozen=True, slots=True)
class LabelQuality:
    """By cross-validation, at the label's threshold. Both shares are zero for a label that is not applied."""

    label: str
    examples: int
    precision: float
    recall: float


def matches(label: str, patterns: Iterable[str]) -> bool:
    """Only `*` is special: labels such as `[ui]` and `why?` are common."""
    return any(fnmatchcase(label.casefold(), re.sub(r"[\[?]", r"[\g<0>]", pattern.casefold())) for pattern in patterns)


def learn_labels(
    examples: Sequence[Features], labels: Sequence[Collection[str]], patterns: Sequence[str]
) -> tuple[Labeller | None, list[LabelQuality]]:
    """`labels` are all that each example has. None if no label can be learned well enough."""
    uses = Counter(label for names in labels for label in names if matches(label, patterns))
    names = [label for label, _ in uses.most_common(MOST_LABELS)]
    if not names:
        return None, []
    truth = np.array([[name in own for name in names] for own in labels], np.float64)
    ridge, held_out = fit(examples, truth)
    thresholds = np.array([_threshold(scores, has) for scores, has in zip(held_out.T, truth.T, strict=True)])
    applied = held_out >= thresholds
    hits = (applied * truth).sum(axis=0)
    quality = [
        LabelQuality(name, uses[name], float(right / max(count, 1)), float(right / uses[name]))
        for name, right, count in zip(names, hits, applied.sum(axis=0), strict=True)
    ]
    both = truth.T @ truth
    together = both >= 0.05 * np.minimum.outer(np.diag(both), np.diag(both))
    return Labeller(ridge, np.array(names), thresholds, together) if applied.any() else None, quality


def _threshold(scores: Matrix, truth: Matrix) -> float:
    """The lowest score down to which the label is precise enough, had there been one more mistake."""
    if min(truth.sum(), (1 - truth).sum()) < FEWEST_USES:
        return np.inf
    order = np.argsort(-scores)
    precision = np.cumsum(truth[order]) / np.arange(2, len(order) + 2)
    good = np.flatnonzero((precision >= PRECISION) & (scores[order] >= LOWEST_SCORE))
    return float(scores[order[good[-1]]]) if len(good) else np.inf
