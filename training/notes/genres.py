"""Rebuild the model that tells notes from manuals and changelogs. README.md has the commands."""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

import click
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from bot.extract import data
from bot.extract.genres import GENRES, SCALE, terms
from bot.text.blocks import parse_blocks
from training.notes.marked import Note, marked_notes

EXAMPLES = Path(__file__).with_name("examples")
FEWEST_SOURCES = 8  # so that only common words are kept
GENRE_OF_KIND = {"manual": "manual", "changelog": "history"}
REAL, WRITTEN, ISSUE = 1.5, 0.5, 0.4  # the weights of notes, beside a manual's 1
Example = tuple[str, str, str, float]  # genre, source, text, weight


@click.command()
@click.argument("real", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--issues", type=click.File(encoding="utf-8"), required=True)
def main(real: tuple[Path, ...], issues: TextIO) -> None:
    """REAL are files of labelled notes, manuals and changelogs, each with its kind and source."""
    notes = marked_notes([*sorted(EXAMPLES.glob("*.txt")), *real])
    table = fitted([*_from_notes(notes), *_from_issues(list(map(json.loads, issues)))])
    lines = [f"{term}\t{' '.join(map(str, row))}\n" for term, row in table.items()]
    Path(data.__file__).with_name("genres.tsv").write_text("".join(lines), encoding="utf-8")
    click.echo(f"{len(lines):,} terms")


def fitted(examples: list[Example]) -> dict[str, list[int]]:
    found = [terms(parse_blocks(text)) for _, _, text, _ in examples]
    sources = defaultdict(set)
    for (_, source, _, _), its_terms in zip(examples, found, strict=True):
        for term in its_terms:
            sources[term].add(source)
    common = {term for term, seen in sources.items() if len(seen) >= FEWEST_SOURCES}
    columns = DictVectorizer()
    matrix = columns.fit_transform(dict.fromkeys(each & common, (len(each & common) + 1) ** -0.5) for each in found)
    labels, weights = np.array([each[0] for each in examples]), np.array([each[3] for each in examples])
    table = []
    for genre in GENRES:
        rows = (labels == genre) | (labels == "notes")
        boost = weights[labels == "notes"].sum() / weights[labels == genre].sum() / 2
        balance = weights * np.where(labels == genre, boost, 1)
        model = LogisticRegression(C=8, max_iter=500).fit(matrix[rows], labels[rows] == genre, balance[rows])
        table.append(np.rint(np.append(model.coef_[0], model.intercept_) * SCALE).astype(int))
    return dict(zip([*columns.feature_names_, "<bias>"], np.transpose(table).tolist(), strict=True))


def _from_notes(notes: Iterable[Note]) -> Iterator[Example]:
    """A note without work is best read as a manual. Such notes are few, so they count double."""
    for number, note in enumerate(notes):
        source, weight = note.source or str(number), REAL if note.source else WRITTEN
        if any(letter.isupper() for letter, _ in note.items):
            yield "notes", source, note.text, weight
        elif note.kind in GENRE_OF_KIND:
            yield GENRE_OF_KIND[note.kind], source, note.text, 1
        elif not note.items:
            yield "manual", source, note.text, 2 * weight


def _from_issues(issues: list[dict[str, Any]]) -> Iterator[Example]:
    """Issues in which people deliberate, and lists of titles, which read like lists of things to do."""
    chance = random.Random(0)
    for issue in issues:
        if re.search(r"(?i)\b(?:we|should|could|would|need)\b", body := issue["body"] or ""):
            yield "notes", issue["project"], chance.choice(("", f"## {issue['title']}\n\n")) + body, ISSUE
    for _ in range(len(issues) // 4):
        titles = [issue["title"] for issue in chance.sample(issues, chance.choice((1, 1, 2, 3, 5, 8, 12)))]
        line = chance.choice(("- {}\n", "- {}\n", "- {} #12\n", "{}.\n\n"))
        yield "notes", "titles", "".join(map(line.format, titles)), ISSUE


if __name__ == "__main__":
    main()
