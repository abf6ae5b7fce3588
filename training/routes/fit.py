"""Fitting the three models, and folding them into one table of weights.

Each sees an issue's terms and the summed meanings of its words. Both are linear in the words, so what is learned
about meanings becomes a weight for each word, also for words that no labelled issue holds.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from bot.route.features import term_groups
from bot.route.model import COLUMNS, SCALE, Weights
from bot.route.signals import form, read_signals
from bot.route.values import FORCING_FLAGS
from training.routes.rows import MEANINGS, WRITTEN, Row

FEWEST_ISSUES, FEWEST_PROJECTS = 3, 2  # rarer terms identify a project, or an issue, and not a kind of work
AGENT_C, COMPLEXITY_C, FLAG_C = 1.0, 0.3, 0.5
AGENT_BALANCE, COMPLEXITY_BALANCE = 0.3, 0.6  # 0 keeps the labels' own shares, 1 weighs all classes the same
MEANING = {"t": 0.8, "p": 0.4}  # how much the meanings of the title's and the prose's words count beside the terms
# Added to the log-odds, since a missed risk costs more than a needless escalation. The larger ones are for the flags
# that the labelled issues, mostly from developer tools, hold fewer of than products do.
FLAG_SHIFTS = {"AUTH": 1.0, "AUTHZ": 1.9, "DATA_MODEL": 2.2, "AUDIT_SEC": 1.2, "EXT_SYSTEM": 1.4}
# Likewise for the classes that a product's tracker holds more of.
CLASS_SHIFTS = {"quick": 0.45, "ui-ux-designer": 0.5, "architect": 0.8, "planner": 1.0, "researcher": -0.4}
STRONG_TITLE_SHIFT = 1.0  # a title that names a risk outright needs more against it than the penalty on weights leaves
SMALLEST_WEIGHT = 12

Vector = dict[str, float]
Matrix = Any


def fit(rows: Sequence[Row]) -> Weights:
    vectors = [
        {term: value for terms, value in term_groups(read_signals(row.reading, row.task_type)) for term in terms}
        for row in rows
    ]
    for row, vector in zip(rows, vectors, strict=True):
        if row.project == WRITTEN:  # or their short bodies would be taken for a sign of the classes that they favour
            vector[WRITTEN] = 1
    common = _common_terms(rows, vectors)
    meanings = _meanings()
    vectorizer = DictVectorizer().fit([dict.fromkeys([*common, *meanings], 1)])
    terms = vectorizer.feature_names_
    basis = _basis(terms, common, meanings)
    seen = vectorizer.transform(vectors) @ basis
    columns = (
        _classes(seen, [row.agent for row in rows], AGENT_C, AGENT_BALANCE)
        | _classes(seen, [row.complexity for row in rows], COMPLEXITY_C, COMPLEXITY_BALANCE)
        | _flags(seen, rows, common)
    )
    for name, shift in (FLAG_SHIFTS | CLASS_SHIFTS).items():
        columns[name][0] += shift
    table = np.rint(SCALE * (basis @ np.array([columns[name] for name in COLUMNS]).T)).astype(int).tolist()
    return {
        term: " ".join(map(str, row))
        for term, row in zip(terms, table, strict=True)
        if max(map(abs, row)) >= SMALLEST_WEIGHT and term != WRITTEN
    }


def _common_terms(rows: Sequence[Row], vectors: list[Vector]) -> list[str]:
    """The first is the bias."""
    issues = Counter(term for vector in vectors for term in vector if term != "bias")
    projects = defaultdict(set)
    for row, vector in zip(rows, vectors, strict=True):
        for term in vector:
            projects[term].add(row.project)
    spread = {term for term, seen_in in projects.items() if len(seen_in) >= FEWEST_PROJECTS or WRITTEN in seen_in}
    return ["bias", *sorted(term for term, count in issues.items() if count >= FEWEST_ISSUES and term in spread)]


def _meanings() -> dict[str, Matrix]:
    """For each term of one word, its meaning in the title's half or in the prose's half."""
    with np.load(MEANINGS) as stored:
        words, vectors = stored["words"].tolist(), stored["vectors"] / 127
    halves = {"t": np.hstack([vectors, 0 * vectors]), "p": np.hstack([0 * vectors, vectors])}
    return {
        f"{part} {form(word)}": MEANING[part] * half[at]
        for part, half in halves.items()
        for at, word in enumerate(words)
    }


def _basis(terms: list[str], common: list[str], meanings: dict[str, Matrix]) -> Matrix:
    """From terms to what the models see: the common terms, and then the meanings."""
    place = {term: at for at, term in enumerate(terms)}
    own = sparse.eye(len(terms), format="csc")[:, [place[term] for term in common]]
    nothing = 0 * next(iter(meanings.values()))
    return sparse.hstack([own, sparse.csr_matrix([meanings.get(term, nothing) for term in terms])], format="csr")


def _regression(seen: Matrix, labels: Sequence[object], c: float, balance: float) -> Matrix:
    shares = Counter(labels)
    weights = np.array([shares[label] ** -balance for label in labels])
    model = LogisticRegression(C=c, max_iter=500, tol=3e-4).fit(seen, labels, sample_weight=weights / weights.mean())
    model.coef_[:, 0] += model.intercept_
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
        column[common.index(f"title {flag} strong")] += STRONG_TITLE_SHIFT
    return {str(flag): column for flag, column in columns.items()}
