"""From labelled issues to one weight for each term and outcome."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from bot.classify.features import IN_TITLE, features, term_groups, word_form
from bot.classify.model import BIAS, OUTCOMES
from training.routes.rows import MEANINGS
from training.types.rows import Row

_MIN_PROJECTS = 3  # a term is kept only if this many projects use it, so no project's own names are shipped
_REGRESSION_C, _MACHINE_C = 1.0, 0.12
_REGRESSION_SHARE, _MACHINE_SHARE = 0.45, 1.4  # about equal parts, since the machine's scores are smaller
_DEVELOPMENT_LEAD = 0.3  # log-odds; real trackers hold more development than the training issues do

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Table:
    terms: list[str]
    values: Any  # sparse: a row for each issue, a column for each term
    meanings: Floats  # a row for each term: its word's vector, in one half for titles and in the other for any place
    outcomes: NDArray[np.int_]
    weights: Floats

    @classmethod
    def of(cls, rows: list[Row], originals: int) -> Self:
        """The rows after the first `originals` are altered copies, which do not make a term common."""
        seen = [
            {term: value for group, value in term_groups(features(row.reading)) for term in group} | {BIAS: 1.0}
            for row in rows
        ]
        projects = defaultdict(set)
        for row, terms in zip(rows[:originals], seen, strict=False):
            for term in terms:
                projects[term].add(row.project)
        vectors = _word_vectors()
        kept = {term for term, users in projects.items() if len(users) >= _MIN_PROJECTS} | vectors.keys()
        vectorizer = DictVectorizer().fit([dict.fromkeys(kept, 1.0)])
        nothing = np.zeros_like(next(iter(vectors.values())))
        return cls(
            vectorizer.feature_names_,
            vectorizer.transform(seen),
            np.array([vectors.get(term, nothing) for term in vectorizer.feature_names_]),
            np.array([row.outcome for row in rows]),
            np.array([row.weight for row in rows]),
        )


def fit(table: Table, chosen: NDArray[np.int_]) -> Floats:
    """The sum of two linear models, which err on different issues. The second also knows which words are alike."""
    values, outcomes, weights = table.values[chosen], table.outcomes[chosen], table.weights[chosen]
    regression = LogisticRegression(C=_REGRESSION_C, max_iter=300, tol=3e-4).fit(values, outcomes, weights)
    with_meanings = sparse.hstack([values, values @ table.meanings], format="csr")
    machine = LinearSVC(C=_MACHINE_C, tol=0.01, dual=True, random_state=0).fit(with_meanings, outcomes, weights)
    own, by_meaning = np.split(machine.coef_.T, [len(table.terms)])
    summed: Floats = _REGRESSION_SHARE * regression.coef_.T + _MACHINE_SHARE * (own + table.meanings @ by_meaning)
    bias = summed[table.terms.index(BIAS)]
    bias += _REGRESSION_SHARE * regression.intercept_ + _MACHINE_SHARE * machine.intercept_
    bias[OUTCOMES.index("development")] += _DEVELOPMENT_LEAD
    summed -= summed.mean(axis=1, keepdims=True)
    return summed


def _word_vectors() -> dict[str, Floats]:
    with np.load(MEANINGS) as stored:
        vectors = dict(zip(map(word_form, stored["words"].tolist()), stored["vectors"] / 127, strict=True))
    anywhere = {form: np.concatenate([vector * 0, vector]) for form, vector in vectors.items()}
    return anywhere | {IN_TITLE + form: np.concatenate([vector, vector * 0]) for form, vector in vectors.items()}
