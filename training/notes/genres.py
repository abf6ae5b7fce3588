"""Rebuild the model that tells notes from manuals and changelogs. README.md has the commands."""

import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import click
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from bot.extract import data
from bot.extract.genres import GENRES, SCALE, terms
from bot.text.blocks import parse_blocks
from training.notes.marked import marked_notes

WRITTEN = Path(__file__).parents[2] / "benchmarks" / "notes"
FEWEST_SOURCES = 8  # so that only common words are kept
Example = tuple[str, str, str, float]  # genre, source, text, weight


@click.command()
@click.argument("documents", type=click.File(encoding="utf-8"))
@click.argument("issues", type=click.File(encoding="utf-8"), nargs=-1)
def main(documents: TextIO, issues: tuple[TextIO, ...]) -> None:
    """DOCUMENTS has JSON lines with `genre` (manual, history or notes), `source` and `body`."""
    examples = [
        *((row["genre"], row["source"], row["body"], 1.0) for row in map(json.loads, documents)),
        *_from_issues([json.loads(line) for file in issues for line in file]),
        *_written(),
    ]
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
        balance = np.where(labels == genre, weights[labels == "notes"].sum() / (labels == genre).sum() / 2, weights)
        model = LogisticRegression(C=8, max_iter=500).fit(matrix[rows], labels[rows] == genre, balance[rows])
        table.append(np.rint(np.append(model.coef_[0], model.intercept_) * SCALE).astype(int))
    lines = [
        f"{term}\t{' '.join(map(str, row))}\n"
        for term, row in zip([*columns.feature_names_, "<bias>"], np.transpose(table), strict=True)
    ]
    Path(data.__file__).with_name("genres.tsv").write_text("".join(lines), encoding="utf-8")
    click.echo(f"{len(lines):,} terms from {dict(Counter(labels.tolist()))}")


def _from_issues(issues: list[dict[str, Any]]) -> Iterator[Example]:
    """Issues in which people deliberate, and lists of titles, which read like lists of things to do."""
    chance = random.Random(0)
    for issue in issues:
        if re.search(r"(?i)\b(?:we|should|could|would|need)\b", body := issue["body"] or ""):
            yield "notes", issue["project"], chance.choice(("", f"## {issue['title']}\n\n")) + body, 1.0
    for _ in range(len(issues) // 4):
        titles = [issue["title"] for issue in chance.sample(issues, chance.choice((1, 1, 2, 3, 5, 8, 12)))]
        line = chance.choice(("- {}\n", "- {}\n", "- {} #12\n", "{}.\n\n"))
        yield "notes", "titles", "".join(map(line.format, titles)), 1.0


def _written() -> Iterator[Example]:
    """Meetings and post-mortems are in no other source, so these few weigh much, whole and by section."""
    for number, note in enumerate(marked_notes(sorted(WRITTEN.glob("batch-*.txt")))):
        for text in dict.fromkeys([note.text, *re.split(r"(?m)^(?=#)", note.text)]):
            if any(words in text for _, words in note.items):
                yield "notes", f"written {number}", text, 8.0


if __name__ == "__main__":
    main()
