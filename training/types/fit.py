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

from bot.classify.features import features, term_groups, word_form
from bot.classify.model import BIAS, OUTCOMES
from training.types.rows import MEANINGS, Row

_MIN_PROJECTS = 3  # a term is kept only if this many projects use it, so no project's own names are shipped
_SHARES = (0.4, 1.4, 0.8)  # of the three models below; the first one's scores are about three times the others'
_DEVELOPMENT_LEAD = 0.15  # real trackers hold more development than the training issues do
_DEVELOPMENT = OUTCOMES.index("development")
_SMOOTHING = 8  # issues

Floats = NDArray[np.float64]
Term = tuple[str, str]  # its group, and itself


@dataclass(frozen=True, slots=True)
class Table:
    terms: list[Term]
    values: Any  # sparse: a row for each issue, a column for each term
    meanings: Floats  # a row for each term: its word's vector, in one half for titles and in the other for any place
    outcomes: NDArray[np.int_]
    weights: Floats

    @classmethod
    def of(cls, rows: list[Row], originals: int) -> Self:
        """The rows after the first `originals` are altered copies, which do not make a term common."""
        seen = [
            {(group, term): value for group, terms, value in term_groups(features(row.reading)) for term in terms}
            | {BIAS: 1.0}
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
    """The sum of three linear models, which err on different issues."""
    values, outcomes, weights = table.values[chosen], table.outcomes[chosen], table.weights[chosen]

    def learned(model: Any, inputs: Any) -> Floats:
        """`inputs` says how much each term adds to each of the model's inputs, so its weights fold back into terms."""
        model.fit(values @ inputs, outcomes, weights)
        by_term: Floats = inputs @ model.coef_.T
        by_term[table.terms.index(BIAS)] += model.intercept_
        return by_term

    plain = sparse.identity(len(table.terms), format="csr")
    with_meanings = sparse.hstack([plain, table.meanings], format="csr")
    by_telling = sparse.diags(_telling(values, outcomes, weights), format="csr")
    parts = [
        learned(LogisticRegression(max_iter=300, tol=3e-4), plain),
        learned(LinearSVC(C=0.12, tol=0.01, dual=True, random_state=0), with_meanings),
        learned(LinearSVC(C=0.15, tol=0.01, dual=True, random_state=0), by_telling),
    ]
    summed: Floats = np.tensordot(_SHARES, parts, axes=1)
    summed[table.terms.index(BIAS), _DEVELOPMENT] += _DEVELOPMENT_LEAD
    summed -= summed.mean(axis=1, keepdims=True)
    return summed


def _telling(values: Any, outcomes: NDArray[np.int_], weights: Floats) -> Floats:
    """How unevenly each term is spread over the outcomes, by its naive Bayes ratios. The average term has 1."""
    counts = (values != 0).T @ (np.eye(len(OUTCOMES))[outcomes] * weights[:, None])
    usual = counts.sum(axis=0) / counts.sum()
    ratios = np.log((counts + _SMOOTHING * usual) / (counts.sum(axis=1, keepdims=True) + _SMOOTHING) / usual)
    spread = (ratios.max(axis=1) - ratios[:, _DEVELOPMENT] / 2).clip(0.05)
    relative: Floats = spread / np.average(spread, weights=np.sqrt(counts.sum(axis=1)))
    return relative


def _word_vectors() -> dict[Term, Floats]:
    with np.load(MEANINGS) as stored:
        vectors = dict(zip(map(word_form, stored["words"].tolist()), stored["vectors"] / 127, strict=True))
    anywhere = {("word", form): np.concatenate([vector * 0, vector]) for form, vector in vectors.items()}
    return anywhere | {("title", form): np.concatenate([vector, vector * 0]) for form, vector in vectors.items()}
