"""Rebuild the sentence model. README.md has the commands."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from bot.extract import data
from bot.extract.actions import read_sentence
from bot.extract.judge import reread
from bot.extract.notes import extract_issues
from bot.extract.proposal import Action
from bot.extract.sentence_model import SCALE, Spot, action_terms, sentence_terms
from training.notes.marked import Note, marked_notes

EXAMPLES = Path(__file__).with_name("examples")
FEWEST_SOURCES = 10  # so that only common terms are kept
C = 0.07
SAY = {"<rule>": 1.5, "<place>": 1.5, "<heading>": 0.8, "<lead>": 0.5}  # the higher, the less a weight is held back
WRITTEN_STYLE = 0.5  # the say of a second weight for each term, which only written notes have and which is dropped
SMALLEST_WEIGHT = 4


@click.command()
@click.argument("real", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(real: tuple[Path, ...]) -> None:
    """REAL are files of labelled notes, each with its source."""
    table = fitted(list(marked_notes([*sorted(EXAMPLES.glob("*.txt")), *real])))
    lines = [f"{term}\t{weight}\n" for term, weight in table.items()]
    Path(data.__file__).with_name("sentences.tsv").write_text("".join(lines), encoding="utf-8")
    click.echo(f"{len(lines):,} terms")


def fitted(notes: list[Note]) -> dict[str, int]:
    rows = [(note.source or number, *row) for number, note in enumerate(notes) for row in _labelled(note)]
    sources = defaultdict(set)
    for source, terms, _ in rows:
        for term in terms:
            sources[term].add(source)
    say = {term: SAY.get(term.partition(" ")[0], 1) for term, seen in sources.items() if len(seen) >= FEWEST_SOURCES}
    say["<bias>"] = 10
    columns = DictVectorizer()
    shared = columns.fit_transform({term: say[term] for term in terms & say.keys()} for _, terms, _ in rows)
    is_written = np.array([isinstance(source, int) for source, _, _ in rows])
    both = sparse.hstack([shared, sparse.diags(WRITTEN_STYLE * is_written) @ shared], format="csr")
    model = LogisticRegression(C=C, fit_intercept=False, max_iter=1000).fit(both, [is_work for _, _, is_work in rows])
    weights = zip(columns.feature_names_, model.coef_[0], strict=False)
    table = {term: round(SCALE * say[term] * weight) for term, weight in weights}
    return {term: weight for term, weight in table.items() if abs(weight) >= SMALLEST_WEIGHT}


def _labelled(note: Note) -> Iterator[tuple[set[str], bool]]:
    """The terms of each sentence, and whether it is work. One with only an optional item teaches nothing."""
    read: list[tuple[str, set[str]]] = []

    def by_rules(spot: Spot) -> list[Action]:
        actions, terms = read_sentence(spot.sentence, spot.setting), sentence_terms(spot)
        if candidates := actions or reread(spot):
            terms |= action_terms(candidates[0], spot, not actions)
        read.append((_plain(spot.sentence), terms))
        return actions

    extract_issues(note.text, reader=by_rules)
    letters = {}
    for letter, words in sorted(note.items, key=lambda item: item[0].isupper()):
        likeness = [_likeness(_plain(words), sentence) for sentence, _ in read]
        if max(likeness, default=0) > 0.6:
            letters[likeness.index(max(likeness))] = letter
    return ((terms, at in letters) for at, (_, terms) in enumerate(read) if not letters.get(at, "").islower())


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\]\([^)]*\)", " ", text).lower()))


def _likeness(quote: str, sentence: str) -> float:
    words = set(quote.split())
    return (quote in sentence) + len(words & set(sentence.split())) / max(1, len(words)) - len(sentence) / 10_000


if __name__ == "__main__":
    main()
