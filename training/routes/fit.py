"""Fitting the three models, and folding them into one table of weights."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from bot.route.features import term_groups
from bot.route.model import COLUMNS, SCALE, Weights
from bot.route.signals import read_signals
from bot.route.values import FORCING_FLAGS
from training.routes.rows import WRITTEN, Row

FEWEST_ISSUES, FEWEST_PROJECTS = 3, 2  # rarer terms identify a project, or an issue, and not a kind of work
AGENT_C, COMPLEXITY_C, FLAG_C = 1.0, 0.3, 0.5
AGENT_BALANCE, COMPLEXITY_BALANCE = 0.3, 0.6  # 0 keeps the labels' own shares, 1 weighs all classes the same
FLAG_SHIFT = 0.8  # a missed risk costs more than a needless escalation
SMALLEST_WEIGHT = 4

Vector = dict[str, float]
Column = dict[str, float]


def fit(rows: Sequence[Row]) -> Weights:
    vectors = _vectors(rows)
    columns = (
        _classes(vectors, [row.agent for row in rows], AGENT_C, AGENT_BALANCE)
        | _classes(vectors, [row.complexity for row in rows], COMPLEXITY_C, COMPLEXITY_BALANCE)
        | _flags(vectors, rows)
    )
    terms = sorted({term for column in columns.values() for term in column})
    table = {term: [round(columns[name].get(term, 0) * SCALE) for name in COLUMNS] for term in terms}
    return {term: row for term, row in table.items() if max(map(abs, row)) >= SMALLEST_WEIGHT}


def _vectors(rows: Sequence[Row]) -> list[Vector]:
    vectors = [
        {term: value for terms, value in term_groups(read_signals(row.reading)) for term in terms} for row in rows
    ]
    issues = Counter(term for vector in vectors for term in vector)
    projects = defaultdict(set)
    for row, vector in zip(rows, vectors, strict=True):
        for term in vector:
            projects[term].add(row.project)
    kept = {
        term
        for term, count in issues.items()
        if count >= FEWEST_ISSUES and (len(projects[term]) >= FEWEST_PROJECTS or WRITTEN in projects[term])
    }
    return [{term: value for term, value in vector.items() if term in kept} for vector in vectors]


def _regression(vectors: list[Vector], labels: Sequence[object], c: float, balance: float) -> list[Column]:
    shares = Counter(labels)
    weights = np.array([shares[label] ** -balance for label in labels])
    vectorizer = DictVectorizer()
    model = LogisticRegression(C=c, max_iter=500)
    model.fit(vectorizer.fit_transform(vectors), labels, sample_weight=weights / weights.mean())
    columns = [dict(zip(vectorizer.feature_names_, row, strict=True)) for row in model.coef_.tolist()]
    for column, intercept in zip(columns, model.intercept_.tolist(), strict=True):
        column["bias"] += intercept
    return columns


def _classes(vectors: list[Vector], labels: list[str], c: float, balance: float) -> dict[str, Column]:
    return dict(zip(sorted(set(labels)), _regression(vectors, labels, c, balance), strict=True))


def _flags(vectors: list[Vector], rows: Sequence[Row]) -> dict[str, Column]:
    """One model for all five, since each has few rows: every term has a shared weight and one for each flag.

    In the shared weight, a cue about the flag in question is the same cue whichever flag that is.
    """
    candidates, labels = [], []
    for vector, row in zip(vectors, rows, strict=True):
        for flag in FORCING_FLAGS:
            if any(f" {flag} " in term for term in vector):
                shared = {_shared(term, flag): value for term, value in vector.items()}
                candidates.append(shared | {f"{flag}:{term}": value for term, value in vector.items()})
                labels.append(flag in row.flags)
    [fitted] = _regression(candidates, labels, FLAG_C, 0)
    fitted["bias"] += FLAG_SHIFT
    terms = {term for vector in vectors for term in vector}
    return {
        flag: {term: fitted.get(_shared(term, flag), 0) + fitted.get(f"{flag}:{term}", 0) for term in terms}
        for flag in FORCING_FLAGS
    }


def _shared(term: str, flag: str) -> str:
    return term.replace(f" {flag} ", " THIS ")
