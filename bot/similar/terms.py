"""An issue as the few hashed, weighted terms by which it is found again."""

import math
import re
import unicodedata
from collections import Counter
from functools import lru_cache
from itertools import chain
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bot.text.reading import read_issue
from bot.text.words import stem

# One number per term: its hash in the high half, then room for the index to say whose it is, a title mark and a weight.
Terms = NDArray[np.uint64]
HASH_SHIFT = 32
IN_TITLE = 0x80
WEIGHT = 0x7F
BODY_CHARACTERS = 16_000

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f"  # Japanese, Chinese and Thai put no spaces between words
_WORD = re.compile(rf"\d++(?:[.-]\d++)++|[^\W_{_UNSPACED}]++|[{_UNSPACED}]++")
_ASCII_WORD = re.compile(r"[0-9]++(?:[.-][0-9]++)++|[A-Za-z0-9]++")  # the same, but quicker
_LONGEST_WORD = 60
_UNSPACED_RUN = re.compile(rf"[{_UNSPACED}]{{3}}")
_NAME_PART = re.compile(r"[A-Z]+\d*(?![a-z])|[A-Z]?[a-z]+\d*|\d+")
_ADDRESS = re.compile(r"https?://(?:www\.)?([^/\s]++)\S*+")
_FILLER = frozenset(
    re.findall(
        r"\w+",
        "a also an and any are as at be been but by can could did do does for from had has have here i if in into is "
        "it its me my no not of on or our should so some than that the then there these this those to was we were "
        "what when which will with would you",
    )
)


def issue_terms(title: str, body: str, fixed_text: frozenset[str] = frozenset()) -> Terms:
    """Sorted. A long text keeps its first terms: authors say what matters first, and the index stays small."""
    reading = read_issue(title[:300], body[:BODY_CHARACTERS], fixed_text)
    weights: dict[int, float] = {}
    _add(weights, reading.title, weight=12, until=40)
    titled = set(weights)
    _add(weights, reading.prose[:4000], weight=4, until=72)
    _add(weights, reading.logs[:2000], weight=2, until=96)
    packed = [
        term << HASH_SHIFT | IN_TITLE * (term in titled) | min(round(weight), WEIGHT)
        for term, weight in weights.items()
    ]
    return np.array(sorted(packed), np.uint64)


def _add(weights: dict[int, float], text: str, weight: int, until: int) -> None:
    text = unicodedata.normalize("NFKC", text)
    if "://" in text:
        text = _ADDRESS.sub(r"\1", text)
    words = (_ASCII_WORD if text.isascii() else _WORD).findall(text)
    if max(map(len, words), default=0) > _LONGEST_WORD:
        words = [word[:_LONGEST_WORD] for word in words]
    for term, count in Counter(chain.from_iterable(map(_word_terms, words))).items():
        if term in weights or len(weights) < until:
            weights[term] = weights.get(term, 0) + weight * (1 + math.log(count))


@lru_cache(maxsize=4_000)
def _word_terms(word: str) -> tuple[int, ...]:
    """`readTimeout` is found by itself, by "read" and by "timeout"; version 4.1.89 also by 4.1."""
    if word.isascii() and word.isalpha() and word[1:].islower():  # as most are
        forms = [word]
    elif _UNSPACED_RUN.match(word):
        forms = [word[start : start + 2] for start in range(len(word) - 1)]
    elif word.count(".") > 1:
        forms = [word, ".".join(word.split(".")[:2])]
    else:
        parts = _NAME_PART.findall(word) if word.isascii() and word[0].isalpha() else []
        forms = [word, *parts] if len(parts) > 1 else [word]
    return tuple([crc32(stem(form).encode()) for form in map(str.casefold, forms) if form not in _FILLER])
