"""Whether an issue reports, wishes or asks: what the learner knows before it has seen a repository."""

import math
import re
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot.text.reading import Reading
from bot.text.words import stem

KINDS = ("report", "fix", "wish", "change", "question", "trouble")
PARTS = ("title", "prose")
TABLE_FILE = Path(__file__).with_name("intent.tsv")  # written by training/intent/fit.py

_TOKEN = re.compile(r"\d++(?:\.\d++)++|[^\W_]++|[?!:\[\]`]")


def stems(text: str) -> list[str]:
    return [stem(token[:40]) for token in _TOKEN.findall(text.lower())]


def with_pairs(words: list[str]) -> set[str]:
    return {*words, *map(" ".join, pairwise(words))}


def wording(reading: Reading) -> dict[str, set[str]]:
    """The terms of each of PARTS."""
    title, prose = stems(reading.title[:300]), stems(reading.prose[:4000])
    return {"title": with_pairs(["^", *title, "$"]), "prose": with_pairs(prose)}


def intent(terms: dict[str, set[str]]) -> NDArray[np.float64]:
    """A score for each of KINDS, and one for a fault as against a change."""
    places, weights = _table()
    scores = np.zeros(weights.shape[2])
    for at, part in enumerate(PARTS):
        rows = [places[term] for term in terms[part] & places.keys()]
        scores += weights[rows, at].sum(axis=0) / 1000 / math.sqrt(len(rows) or 1)
    return scores


@cache
def _table() -> tuple[dict[str, int], NDArray[np.int16]]:
    """Each term's row, and the weights in thousandths: terms by parts by scores."""
    lines = TABLE_FILE.read_text(encoding="utf-8").splitlines()
    terms, numbers = zip(*(line.split("\t", 1) for line in lines), strict=True)
    weights = np.loadtxt(numbers, np.int16).reshape(len(terms), len(PARTS), -1)
    return {term: row for row, term in enumerate(terms)}, weights
