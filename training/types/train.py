"""Train the type model: `python -m training.types.train ISSUES.jsonl...`"""

import random
import re
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
import orjson
from sklearn.metrics import f1_score, log_loss
from sklearn.model_selection import GroupKFold

from bot.classify.features import CONCEPT_TYPES, features, term_groups
from bot.classify.model import BIAS, OUTCOMES, WEIGHT_UNIT, WEIGHTS_FILE
from bot.classify.result import WORKFLOWS
from bot.errors import UserError
from bot.text.reading import Reading
from training.types.fit import Floats, Table, fit
from training.types.rows import WRITTEN, Row, load_rows

_FOLDS = 4
_CAUTION = 0.7  # our held-out labels are cleaner than a new tracker's, so calibrating on them alone is too bold
_LEAST_WEIGHT = 3  # lighter terms are dropped, except words, which also tell English from other languages
_UNTITLED_WEIGHT = 0.4
_SHORTEST_BODY = 80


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
    table = Table.of(everything, len(rows))
    held_out = np.zeros((len(everything), len(OUTCOMES)))
    for known, unseen in GroupKFold(_FOLDS).split(table.values, groups=[row.project for row in everything]):
        held_out[unseen] = table.values[unseen] @ fit(table, known)
    held_out = held_out[: len(rows)]
    sharpness = _calibrate(held_out, rows) * _CAUTION
    _report(held_out, rows)

    weights = np.rint(fit(table, np.arange(len(everything))) * sharpness / WEIGHT_UNIT).astype(int).tolist()
    groups: dict[str, list[bytes]] = {group: [] for group, _, _ in term_groups(features(rows[0].reading))}
    for (group, term), row in zip(table.terms, weights, strict=True):
        if group == "word" or (group, term) == BIAS or max(map(abs, row)) >= _LEAST_WEIGHT:
            groups[group].append(orjson.dumps({term: row})[1:-1])
    written = (b'"%s":{\n%s\n}' % (group.encode(), b",\n".join(lines)) for group, lines in groups.items())
    output.write_bytes(b"{\n%s\n}\n" % b",\n".join(written))
    count = sum(map(len, groups.values()))
    click.echo(f"Wrote {count:,} terms from {len(rows):,} issues to {output} (scores scaled by {sharpness:.2f})")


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


def _calibrate(held_out: Floats, rows: list[Row]) -> float:
    """Temperature scaling: the factor that makes scores on unseen projects the best probabilities."""
    outcomes, weights = [row.outcome for row in rows], [row.weight for row in rows]

    def loss(factor: float) -> float:
        raised = np.exp(held_out * factor)
        return float(log_loss(outcomes, raised / raised.sum(axis=1, keepdims=True), sample_weight=weights))

    return min((step / 20 for step in range(6, 41)), key=loss)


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
