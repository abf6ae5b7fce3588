"""Fitting the three models, and folding them into one table of weights."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from bot.route.features import CUE_VALUE, term_groups
from bot.route.model import COLUMNS, SCALE
from bot.route.signals import read_signals
from bot.route.values import FORCING_FLAGS
from training.routes.basis import Matrix, basis
from training.routes.rows import WRITTEN, Row

FEWEST_ISSUES, FEWEST_PROJECTS = 3, 2  # rarer terms identify a project, or an issue, and not a kind of work
AGENT_C, COMPLEXITY_C, FLAG_C = 0.7, 0.22, 0.5
AGENT_BALANCE, COMPLEXITY_BALANCE = 0.3, 0.6  # 0 keeps the labels' own shares, 1 weighs all classes the same
# Added to the log-odds, since a missed risk costs more than a needless escalation. The larger ones are for the flags
# that the labelled issues, mostly from developer tools, hold fewer of than products do.
FLAG_SHIFTS = {"AUTH": 1.0, "AUTHZ": 1.6, "DATA_MODEL": 1.9, "AUDIT_SEC": 0.9, "EXT_SYSTEM": 1.1}
# Likewise for the classes that a product's tracker holds more of.
CLASS_SHIFTS = {"quick": 0.2, "ui-ux-designer": 0.5, "architect": 0.8, "planner": 1.0, "researcher": -0.4}
# A title that names a risk outright, or prose that is about little else, counts for more than the penalty leaves it.
CUE_SHIFTS = {"title": 1.0, "one in 15": 2.0}
SMALLEST_WEIGHT = 15

Vector = dict[str, float]


def fit(rows: Sequence[Row]) -> dict[str, list[int]]:
    vectors = [
        {term: value for terms, value in term_groups(read_signals(row.reading, row.task_type)) for term in terms}
        for row in rows
    ]
    for row, vector in zip(rows, vectors, strict=True):
        if row.project == WRITTEN:  # or their short bodies would be taken for a sign of the classes that they favour
            vector[WRITTEN] = 1
    counts = Counter(term for vector in vectors for term in vector)
    common = _common_terms(rows, vectors, counts)
    terms, traits = basis(common, counts, len(rows))
    seen = DictVectorizer(sort=False).fit([dict.fromkeys(terms, 1)]).transform(vectors) @ traits
    columns = (
        _classes(seen, [row.agent for row in rows], AGENT_C, AGENT_BALANCE)
        | _classes(seen, [row.complexity for row in rows], COMPLEXITY_C, COMPLEXITY_BALANCE)
        | _flags(seen, rows, common)
    )
    for name, shift in (FLAG_SHIFTS | CLASS_SHIFTS).items():
        columns[name][0] += shift / CUE_VALUE
    table = np.rint(SCALE * (traits @ np.array([columns[name] for name in COLUMNS]).T)).astype(int).tolist()
    return {
        term: row
        for term, row in zip(terms, table, strict=True)
        if max(map(abs, row)) >= SMALLEST_WEIGHT and term != WRITTEN
    }


def _common_terms(rows: Sequence[Row], vectors: list[Vector], counts: Counter[str]) -> list[str]:
    """The first is the bias."""
    projects = defaultdict(set)
    for row, vector in zip(rows, vectors, strict=True):
        for term in vector:
            projects[term].add(row.project)
    spread = {term for term, seen_in in projects.items() if len(seen_in) >= FEWEST_PROJECTS or WRITTEN in seen_in}
    return ["bias", *sorted(term for term in spread - {"bias"} if counts[term] >= FEWEST_ISSUES)]


def _regression(seen: Matrix, labels: Sequence[object], c: float, balance: float) -> Matrix:
    shares = Counter(labels)
    weights = np.array([shares[label] ** -balance for label in labels])
    model = LogisticRegression(C=c, max_iter=500, tol=3e-4).fit(seen, labels, sample_weight=weights / weights.mean())
    model.coef_[:, 0] += model.intercept_ / CUE_VALUE
    return model.coef_


def _classes(seen: Matrix, labels: list[str], c: float, balance: float) -> dict[str, Matrix]:
    return dict(zip(sorted(set(labels)), _regression(seen, labels, c, balance), strict=True))


def _flags(seen: Matrix, rows: Sequence[Row], common: list[str]) -> dict[str, Matrix]:
    """One model for all five, since each has few rows: every term has a shared weight and one for each flag.

    In the shared weight, a cue about the flag in question is the same cue whichever flag that is.
    """
    places: dict[str, int] = {}
    sharing = {
        flag: [places.setdefault(term.replace(f" {flag} ", " THIS "), len(places)) for term in common]
        for flag in FORCING_FLAGS
    }
    to_shared = sparse.eye(len(places), format="csr")
    shared = sparse.vstack([seen[:, : len(common)] @ to_shared[sharing[flag]] for flag in FORCING_FLAGS])
    both = sparse.hstack([shared, sparse.block_diag([seen] * len(FORCING_FLAGS))], format="csr")
    [fitted] = _regression(both, [flag in row.flags for flag in FORCING_FLAGS for row in rows], FLAG_C, 0)
    columns = dict(zip(FORCING_FLAGS, fitted[len(places) :].reshape(len(FORCING_FLAGS), -1), strict=True))
    for flag, column in columns.items():
        column[: len(common)] += fitted[sharing[flag]]
        for cue, shift in CUE_SHIFTS.items():
            column[common.index(f"{cue} {flag} strong")] += shift / CUE_VALUE
    return {str(flag): column for flag, column in columns.items()}
