"""What the model sees of an issue."""

import re
import tomllib
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, combinations, pairwise
from math import sqrt
from pathlib import Path

from bot.classify.keywords import TABLES, Phrases, type_named_by
from bot.text.reading import Reading
from bot.text.words import BREAKS, stated_words, stem

TITLE_LIMIT = 300
PROSE_LIMIT = 1_500  # authors say what they want early; the rest is detail that misleads
_LEAD_WORDS = 35

_TABLES = tomllib.loads(Path(__file__).with_name("concepts.toml").read_text(encoding="utf-8"))
CONCEPT_TYPES: dict[str, str] = {concept: group for group, concepts in _TABLES.items() for concept in concepts}

_TAG = re.compile(
    r"[^\w\[(]*+(?:[\[(]([^\])]{1,30})[\])]|([\w/.&-]++(?: [\w/.&-]++){0,2}?)(?:\([^)]*\))?!?(?: ?:| [-–|] ))"
)
_OWN_MEANING = frozenset(TABLES["forms"]["own_meaning"].split())
_QUANTITY = re.compile(r"(\d+)(ms|s|sec|min|mb|gb|x)")
_LINK = re.compile(
    r"://(?:(?P<docs>docs?\.(?!google)|[\w-]++\.readthedocs\.)|(?:\w++\.)?(?P<design>figma|invisionapp|sketch|zeplin)\.)"
)
_ERROR_LOG = re.compile(r"rror|ERROR|xception|Traceback|panic|FATAL|[Ff]ail|[Ss]egmentation")


@lru_cache(maxsize=5_000)
def word_form(word: str) -> str:
    if word[0].isdigit() or (word[0] == "v" and word[1:].isdigit()):
        return "0.0" if "." in word or word[0] == "v" else "0" if word.isdigit() else "0x"
    return word if word in _OWN_MEANING else stem(word)


_CONCEPTS = Phrases(
    {name: phrases.split(",") for concepts in _TABLES.values() for name, phrases in concepts.items()}, word_form
)


@dataclass(frozen=True, slots=True)
class Passage:
    words: tuple[str, ...]
    forms: list[str]
    concepts: list[tuple[str, int, int]]  # name, start, end


@dataclass(frozen=True, slots=True)
class Features:
    tags: list[str]  # "perf" of "perf: …", "Spike" of "[Spike] …"
    opening: int  # where the title starts after its tags
    title: Passage
    prose: Passage
    error_log: bool
    links: set[str]  # the kinds of site that the prose links to

    @property
    def concepts(self) -> set[str]:
        return {name for name, _, _ in self.title.concepts + self.prose.concepts}


def features(reading: Reading) -> Features:
    title = reading.title[:TITLE_LIMIT]
    prose = f"{reading.title[TITLE_LIMIT : TITLE_LIMIT + PROSE_LIMIT]} {reading.prose[:PROSE_LIMIT]}".strip()
    tags: list[str] = []
    at = 0
    while len(tags) < 3 and (tag := _TAG.match(title, at)):
        tags.append(tag[1] or tag[2])
        at = tag.end()
    return Features(
        tags,
        len(stated_words(title[:at])) if at else 0,
        _passage(title),
        _passage(prose),
        _ERROR_LOG.search(reading.logs, 0, 5_000) is not None,
        {link.lastgroup or "" for link in _LINK.finditer(prose)},
    )


def term_groups(seen: Features) -> list[tuple[str, set[str], float]]:
    """Each group's name, its terms, and the value that they take.

    A word counts for less in a long text. A cue (a concept and its place, a tag, a log) always counts the same.
    """
    title, prose = seen.title.forms, seen.prose.forms
    in_title = {*title, *map(" ".join, pairwise(["^", *title[seen.opening :], "$"]))}
    words = {*title, *prose}
    words -= BREAKS
    lead = set(prose[:_LEAD_WORDS])
    pieces = set(chain.from_iterable(map(_pieces, seen.title.words)))
    return [
        ("title", in_title, 2 / sqrt(len(in_title) + 4)),
        ("word", words, 2 / sqrt(len(words) + 10)),
        ("lead", lead, 1.6 / sqrt(len(lead) + 10)),
        ("piece", pieces, 2 / sqrt(len(pieces) + 20)),
        ("density", {name for name, _, _ in seen.prose.concepts}, 2.8 / sqrt(len(prose) + 10)),
        ("cue", _cues(seen), 0.35),
    ]


@lru_cache(maxsize=2_000)
def _pieces(word: str) -> tuple[str, ...]:
    """Each four letters, which also say something of misspelt, joined and unknown words."""
    marked = f"<{word[:24]}>"
    return tuple([marked[at : at + 4] for at in range(len(marked) - 3)])


def _passage(text: str) -> Passage:
    words = stated_words(text)
    forms = list(map(word_form, words))
    concepts = _CONCEPTS.find(forms)
    if "0x" in forms:
        concepts += [("amount", at, at + 1) for at, word in enumerate(words) if _QUANTITY.fullmatch(word)]
    return Passage(words, forms, concepts)


def _cues(seen: Features) -> set[str]:
    in_title = sorted({name for name, _, _ in seen.title.concepts})
    cues = {*[f"title {name}" for name in in_title], *[f"both {a} {b}" for a, b in combinations(in_title, 2)]}
    for name, start, end in seen.title.concepts:
        if start <= seen.opening:
            cues.add(f"first {name}" if start == seen.opening else f"tag {name}")
        elif end == len(seen.title.words):
            cues.add(f"last {name}")
    for verb in seen.title.forms[seen.opening : seen.opening + 1]:
        cues.update([f"verb {verb} {name}" for name in in_title])
    cues.update(f"tagged {named}" for tag in seen.tags if (named := type_named_by(tag)))
    for name, start, _ in seen.prose.concepts:
        cues.add(f"again {name}" if f"prose {name}" in cues else f"prose {name}")
        if start < _LEAD_WORDS:
            cues.add(f"lead {name}")
    cues.update([f"any {name}" for name in seen.concepts])
    title_types = {CONCEPT_TYPES[name] for name in in_title} - {"hints"}
    cues.update(f"title names {named}" for named in title_types)
    cues.update(f"title only {named}" for named in title_types if len(title_types) == 1)
    if not {"fault", "inability", "fix"}.isdisjoint(in_title):
        cues.update(f"faulty {named}" for named in title_types)
    cues.update(f"link {kind}" for kind in seen.links)
    if seen.error_log:
        cues.add("error log")
    return cues
