"""Whether an issue reports, wishes or asks: what the learner knows before it has seen a repository."""

import math
import re
from functools import cache
from importlib.resources import files
from itertools import pairwise

from bot.text.reading import Reading
from bot.text.words import stem

COLUMNS = ("bug", "feature", "question", "fault-or-change")
TABLE = "intent.tsv"  # written by benchmarks/fit_intent.py
Table = dict[str, dict[str, tuple[int, ...]]]

_TOKEN = re.compile(r"\d++(?:\.\d++)++|[^\W_]++|[?!:\[\]`]")
_CUES = {
    name: re.compile(pattern)
    for name, pattern in {
        "ask": r"\?|\b(?:how (?:do|can|to|should|would|could)|is (?:there|it|this)|can (?:i|you|someone|anyone)|why"
        r"|what (?:is|am|should|are)|any (?:idea|suggestion)|help|anyone|question|wondering|i(?: am|'m) trying)\b",
        "fail": r"\b(?:error|fail\w*|crash\w*|broken|bug|wrong|incorrect\w*|regress\w*|exception|does(?:n't| not)"
        r"|not work\w*|can(?:no|')t|unexpected\w*|assert\w*|segfault|leak|no longer|freez\w*|hang\w*|missing|invalid"
        r"|reproduc\w*|fix\w*)\b",
        "wish": r"\b(?:add|support|allow|feature|would be|propos\w*|option|ability|provide|implement|nice|useful"
        r"|should|could|improve\w*|expose|enable|suggest\w*|new|request|rfc|consider)\b",
        "i": r"\b(?:i|my|me)\b",
        "we": r"\b(?:we|our|us)\b",
        "polite": r"\b(?:hi|hello|please|pls|thanks?|dear)\b",
    }.items()
}


def stems(text: str) -> list[str]:
    return [stem(token[:40]) for token in _TOKEN.findall(text.lower())]


def with_pairs(words: list[str]) -> set[str]:
    return {*words, *map(" ".join, pairwise(words))}


def wording(reading: Reading) -> dict[str, set[str]]:
    """The terms of the title, of the author's prose, and of the manner: how much it asks, complains and says."""
    title, prose = (text.lower().replace("’", "'") for text in (reading.title[:300], reading.prose[:4000]))
    manner = {f"title {name}" for name, cue in _CUES.items() if cue.search(title)}
    manner |= {f"{name} {count + 1}" for name, cue in _CUES.items() for count in range(min(4, len(cue.findall(prose))))}
    for name, text in (("title", title), ("prose", prose), ("logs", reading.logs)):
        manner |= {f"{name} length {1 << bits}" for bits in range(0, len(text).bit_length(), 2)}
    return {"title": with_pairs(["^", *stems(title), "$"]), "prose": with_pairs(stems(prose)), "manner": manner}


def intent(terms: dict[str, set[str]]) -> list[float]:
    """One score for each of COLUMNS."""
    scores = [0.0] * len(COLUMNS)
    for part, table in shipped_table().items():
        rows = [table[term] for term in terms[part] & table.keys()]
        for column, weights in enumerate(zip(*rows, strict=True)):
            scores[column] += sum(weights) / 1000 / math.sqrt(len(rows))
    return scores


@cache
def shipped_table() -> Table:
    return read_table(files("bot.learn").joinpath(TABLE).read_text(encoding="utf-8"))


def read_table(text: str) -> Table:
    """Each line is a part, a term and its weights in thousandths."""
    table: Table = {}
    for line in text.splitlines():
        part, term, *weights = line.split("\t")
        table.setdefault(part, {})[term] = tuple(map(int, weights))
    return table
