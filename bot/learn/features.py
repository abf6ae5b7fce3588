"""An issue as the learner sees it. Unlike the classifier, it reads the template too: which one was used says much."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bot.learn.intent import intent, stems, with_pairs, wording
from bot.text.reading import read_issue

# Each view of the text is compared by itself, so that a long log cannot drown the title.
VIEWS = {"title": 1, "title letters": 0.5, "prose": 1, "body": 1, "lines": 1.5, "opening": 1, "opening letters": 0.7}
VIEW_SHIFT = 29  # a term's top three bits are its view, and the rest is its hash


@dataclass(frozen=True, slots=True)
class Features:
    terms: NDArray[np.uint32]  # sorted
    traits: NDArray[np.float32]  # what shipped models make of the issue


def features_of(title: str, body: str | None) -> Features:
    lines = [" ".join(line.split()) for line in (body or "").lstrip("\ufeff").lower().splitlines() if line.strip()]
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
    }
    hashed = [
        np.array([crc32(term.encode(errors="replace")) for term in views[name]], np.uint32) >> 3 | view << VIEW_SHIFT
        for view, name in enumerate(VIEWS)
    ]
    return Features(np.unique(np.concatenate(hashed)), np.array(intent(words), np.float32))


def _runs(text: str, shortest: int) -> list[str]:
    return [text[start : start + size] for size in range(shortest, 6) for start in range(len(text) - size + 1)]
