"""Train the type model: `python -m training.types.train ISSUES.jsonl...`"""

import random
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np
import orjson
from numpy.typing import NDArray
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, log_loss
from sklearn.model_selection import GroupKFold

from bot.classify.features import CONCEPT_TYPES, features, term_groups, terms
from bot.classify.model import BIAS, OUTCOMES, WEIGHT_UNIT, WEIGHTS_FILE
from bot.classify.result import WORKFLOWS
from bot.errors import UserError
from bot.text.reading import Reading
from training.types.rows import WRITTEN, Row, load_rows

_REGULARISATION = 0.4
_FOLDS = 5
_CAUTION = 0.75  # our held-out labels are cleaner than a new tracker's, so calibrating on them alone is too bold
_MIN_PROJECTS = 3  # a term is kept only if this many projects use it, so no project's own names are shipped
_UNTITLED_WEIGHT = 0.4
_SHORTEST_BODY = 80

Floats = NDArray[np.float64]


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), default=WEIGHTS_FILE)
def train(files: tuple[Path, ...], output: Path) -> None:
    """Learn from JSON Lines FILES of {title, body, type, project}, and from the examples in this folder."""
    try:
        rows = load_rows(files)
    except UserError as error:
        raise click.ClickException(str(error)) from error
    everything = rows + _without_titles(rows) + _padded(rows)
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform(_vectors(everything, _common_terms(rows)))
    outcomes = np.array([row.outcome for row in everything])
    weights = np.array([row.weight for row in everything])

    def fit(chosen: NDArray[np.int_]) -> Any:
        model = LogisticRegression(C=_REGULARISATION, max_iter=500)
        return model.fit(matrix[chosen], outcomes[chosen], sample_weight=weights[chosen])

    held_out = np.zeros((len(everything), len(OUTCOMES)))
    for known, unseen in GroupKFold(_FOLDS).split(matrix, groups=[row.project for row in everything]):
        held_out[unseen] = fit(known).decision_function(matrix[unseen])
    held_out = held_out[: len(rows)]
    sharpness = _calibrate(held_out, rows) * _CAUTION
    _report(held_out, rows)

    model = fit(np.arange(len(everything)))
    table = np.rint(np.vstack([model.intercept_, model.coef_.T]) * sharpness / WEIGHT_UNIT).astype(int).tolist()
    entries = zip([BIAS, *vectorizer.feature_names_], table, strict=True)
    output.write_bytes(b"{\n" + b",\n".join(orjson.dumps({term: row})[1:-1] for term, row in entries) + b"\n}\n")
    click.echo(f"Wrote {len(table):,} terms from {len(rows):,} issues to {output} (scores scaled by {sharpness:.2f})")


def _without_titles(rows: list[Row]) -> list[Row]:
    """Titles alone explain most labels. These copies make the model learn from bodies as well."""
    return [
        replace(row, reading=replace(row.reading, title="issue"), weight=row.weight * _UNTITLED_WEIGHT)
        for row in rows
        if len(row.reading.prose) > _SHORTEST_BODY
    ]


def _padded(rows: list[Row]) -> list[Row]:
    """Written examples are short. Copies padded with neutral real sentences keep length from meaning development."""
    sentences = [
        sentence
        for row in rows
        if row.origin != WRITTEN
        for sentence in re.split(r"(?<=[.?!])\s+", row.reading.prose[:600])
        if 30 < len(sentence) < 200 and _is_neutral(sentence)
    ]
    chance = random.Random(0)
    return [
        replace(row, reading=replace(row.reading, prose=" ".join([row.reading.prose, *padding])), weight=row.weight / 2)
        for row in rows
        if row.origin == WRITTEN and sentences
        for padding in (chance.choices(sentences, k=3), chance.choices(sentences, k=8))
    ]


def _is_neutral(sentence: str) -> bool:
    concepts = features(Reading(sentence, "", "")).concepts
    return all(CONCEPT_TYPES[name] == "hints" or name in ("feature", "improve") for name in concepts)


def _common_terms(rows: list[Row]) -> set[str]:
    projects = defaultdict(set)
    for row in rows:
        for term in terms(row.reading):
            projects[term].add(row.project)
    return {term for term, users in projects.items() if len(users) >= _MIN_PROJECTS}


def _vectors(rows: list[Row], vocabulary: set[str]) -> list[dict[str, float]]:
    return [
        {term: value for group, value in term_groups(features(row.reading)) for term in group & vocabulary}
        for row in rows
    ]


def _calibrate(held_out: Floats, rows: list[Row]) -> float:
    """Temperature scaling: the factor that makes scores on unseen projects the best probabilities."""
    outcomes, weights = [row.outcome for row in rows], [row.weight for row in rows]

    def loss(factor: float) -> float:
        raised = np.exp(held_out * factor)
        return float(log_loss(outcomes, raised / raised.sum(axis=1, keepdims=True), sample_weight=weights))

    return min((step / 20 for step in range(10, 41)), key=loss)


def _report(held_out: Floats, rows: list[Row]) -> None:
    guesses = held_out[:, : len(WORKFLOWS)].argmax(axis=1)
    for name, written in (("real issues, unseen projects", False), ("model-written examples", True)):
        chosen = [
            at for at, row in enumerate(rows) if (row.origin == WRITTEN) == written and row.outcome < len(WORKFLOWS)
        ]
        if chosen:
            truth = [rows[at].outcome for at in chosen]
            scores = f1_score(truth, guesses[chosen], labels=range(len(WORKFLOWS)), average=None, zero_division=0)
            click.echo(f"F1, {name}: " + ", ".join(f"{a} {b:.2f}" for a, b in zip(WORKFLOWS, scores, strict=True)))


if __name__ == "__main__":
    train()
