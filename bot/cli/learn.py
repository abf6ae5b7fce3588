"""`triagist learn`: learn labels from one file of issues, and apply them to another."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, TextIO
from unicodedata import normalize

import click

from bot.classify.result import MAX_CONFIDENCE
from bot.cli.files import TEXT_FILE, read_rows
from bot.errors import UserError
from bot.learn.choice import learn_choice
from bot.learn.features import Features
from bot.learn.meaning import features_with_meaning

MOST_LABELS = 500
THREADS = 4


@click.command()
@click.argument("examples", type=TEXT_FILE)
@click.option("--predict", type=TEXT_FILE, help="JSON Lines of {title, body}. Prints {label, confidence} for each.")
def learn(examples: TextIO, predict: TextIO | None) -> None:
    """Learn labels from EXAMPLES, JSON Lines of {title, body, label}.

    Without --predict, print how well each label is learned, by cross-validation.
    """
    rows = list(read_rows(examples, "label"))
    labels = _spelled_alike([_label(row["label"], examples.name) for row in rows])
    if not 2 <= (count := len(set(labels))) <= MOST_LABELS:
        raise UserError(f"{examples.name} needs from 2 to {MOST_LABELS} different labels, and has {count}")
    chooser = learn_choice(list(_features(rows)), labels)
    if predict is None:
        _print_quality(labels, chooser.held_out)
        return
    for issue in _features(read_rows(predict)):
        label, chance = chooser.choose(issue)
        click.echo(json.dumps({"label": label, "confidence": min(round(chance * 100), MAX_CONFIDENCE)}))


def _features(rows: Iterable[dict[str, Any]]) -> Iterator[Features]:
    return features_with_meaning(((row["title"], row["body"]) for row in rows), THREADS)


def _label(value: object, file_name: str) -> str:
    if not isinstance(value, str | int) or not str(value).strip():
        raise UserError(f'{file_name}: "label" must be one name, not {json.dumps(value)[:60]}')
    return str(value).strip()


def _spelled_alike(labels: list[str]) -> list[str]:
    """`Bug` and `bug.` are one label, which takes its commonest spelling."""
    commonest: dict[str, str] = {}
    spellings = {
        label: commonest.setdefault(normalize("NFKC", label).casefold().rstrip("."), label)
        for label, _ in Counter(labels).most_common()
    }
    return [spellings[label] for label in labels]


def _print_quality(labels: list[str], guesses: tuple[str, ...]) -> None:
    width = max(map(len, ["label", *labels]))
    click.echo(f"{'label':{width}}  examples  precision  recall")
    for name in sorted(set(labels)):
        right = sum(label == guess == name for label, guess in zip(labels, guesses, strict=True))
        precision, recall = right / max(guesses.count(name), 1), right / labels.count(name)
        click.echo(f"{name:{width}}  {labels.count(name):8}  {precision:9.0%}  {recall:6.0%}")
