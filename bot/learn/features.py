"""An issue as the learner sees it. Unlike the classifier, it reads the template too: which one was used says much.

Stored models are made of these terms and traits, so a change to either needs a migration that empties `learned_models`.
"""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from unicodedata import normalize
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bot.classify.classifier import classify
from bot.extract.verbs import is_verb
from bot.learn.encoder import passage
from bot.learn.intent import intent, stems, with_pairs, wording
from bot.text.reading import Reading, read_issue

# Each view of the text is compared by itself, so that a long log cannot drown the title.
VIEWS = {
    "title": 1,
    "title letters": 0.5,
    "prose": 1,
    "body": 1,
    "lines": 1.5,
    "opening": 1,
    "opening letters": 0.7,
    "versions": 0.35,
    "references": 0.7,
}
VIEW_SHIFT = 28  # a term's top four bits are its view, and the rest is its hash
BODY_CHARACTERS = 8000
OPINION_WEIGHT, STYLE_WEIGHT = 0.22, 0.12

_VERSION = re.compile(r"(?<![\d.])((\d{1,4}\.\d{1,4})(?:\.\d{1,6})?|20\d\d(?:-\d\d)?)\b")
_REFERENCE = re.compile(r"#(\d{3,7})\b")
_TITLE_TAG = re.compile(r"(?:\[[^\]]*+\]|[\w/ -]{1,20}+:)\s*+")
_TITLE_HABITS = [re.compile(habit) for habit in ("^[a-z]", "`", r"\?", f"^{_TITLE_TAG.pattern}")]
_PROSE_HABITS = [
    re.compile(habit)
    for habit in (
        "^[a-z]",
        "`",
        r"\?",
        "!",
        r"\bi\b",
        r"\bI\b",
        r"\b[Ww]e\b",
        r"\n2\.",
        r" [,.?]|[a-z],[a-z]",
        "github",
    )
]
_BODY_HABITS = [re.compile(habit) for habit in ("```", r"(?<!\S)@\w", r"#\d", r"!\[|<img")]


@dataclass(frozen=True, slots=True)
class Features:
    terms: NDArray[np.uint32]  # sorted
    traits: NDArray[np.float32]  # what the shipped models make of it, and how it is written
    passage: str  # for the encoder


def features_of(title: str, body: str | None) -> Features:
    title = normalize("NFKC", title[:300])
    body = "\n".join((body or "").lstrip("\ufeff").splitlines())[:BODY_CHARACTERS]
    body = normalize("NFKC", body)[:BODY_CHARACTERS]  # One character can become eighteen.
    lines = [" ".join(line.split()) for line in body.lower().splitlines() if line.strip()]
    text = "\n".join(lines)
    reading = read_issue(title, body)
    words = wording(reading)
    starts = [line[:60] for line in lines[:200]]
    views: dict[str, Iterable[str]] = {
        "title": words["title"],
        "title letters": _runs(f"^{reading.title.lower()[:150]}$", 2),
        "prose": words["prose"],
        "body": with_pairs(stems(text[:6000])),
        "lines": [*starts, *map("\n".join, pairwise(starts))],
        "opening": with_pairs(stems(text[:200])),
        "opening letters": _runs(text[:100], 3),
        "versions": ["", *(part for found in _VERSION.findall(f"{title} {text[:6000]}") for part in found)],
        # Issue numbers that begin alike are from the same time.
        "references": [
            "",
            *(f"{len(n)} {n[:digits]}" for n in _REFERENCE.findall(f"{title} {text}") for digits in (1, 2, 3)),
        ],
    }
    hashed = [
        np.array([crc32(term.encode(errors="replace")) for term in views[name]], np.uint32) >> (32 - VIEW_SHIFT)
        | view << VIEW_SHIFT
        for view, name in enumerate(VIEWS)
    ]
    opinion = OPINION_WEIGHT * np.array(classify(reading).probabilities)
    style = STYLE_WEIGHT * np.array(_style(reading, text))
    traits = np.concatenate([intent(words), opinion, style], dtype=np.float32)
    return Features(np.unique(np.concatenate(hashed)), traits, passage(reading))


def _style(reading: Reading, body: str) -> list[float]:
    """Habits that tell a team member's note from a newcomer's call for help, each from about -0.5 to 0.5."""
    title = reading.title[:300]
    first_word = _TITLE_TAG.sub("", title, count=1).lower().partition(" ")[0]
    texts = ((_TITLE_HABITS, title), (_PROSE_HABITS, reading.prose[:4000]), (_BODY_HABITS, body))
    habits = [is_verb(first_word), *(habit.search(text) is not None for some, text in texts for habit in some)]
    lengths = [math.log1p(len(text)) / 4 - 1 for text in (title, reading.prose, reading.logs, body)]
    return [habit - 0.5 for habit in habits] + lengths


def _runs(text: str, shortest: int) -> list[str]:
    return [text[start : start + size] for size in range(shortest, 6) for start in range(len(text) - size + 1)]
