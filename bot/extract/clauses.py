"""Where clauses and noun phrases begin and end, by the tags of their words."""

import re
from collections.abc import Iterator
from functools import lru_cache

from bot.extract.data import word_list
from bot.extract.tagging import Tagged, usual_tags

AUXILIARIES = word_list("auxiliaries")
TAKES_A_CLAUSE = word_list("takes_a_clause")
NOUN_PHRASE = re.compile(r"T{0,2}(?:R?[JD]|N|(?<=[TJ])G)*N(?:G(?![TNOJ]))?")
_PERSONAL = frozenset(("we", "i", "it", "they", "you"))
_JOINS_CLAUSES = word_list("subordinators") - _PERSONAL - {"as", "but", "or", "that", "so"}
_PREPOSITIONS_TOO = ("after", "before", "once", "since")
_AFTERTHOUGHT = re.compile("[NJ][^F]+,R*OR?F")  # "Better logs, now it prints nothing"
_BEFORE_A_CLAUSE = frozenset(("sure", "think", "thinks", "believe", "know", "say", "says", "mean", "means", "assume"))


@lru_cache(64)
def main_verb(said: Tagged) -> int | None:
    """The place of the finite verb of the main clause; None for a command or a noun phrase."""
    if "F" not in said.tags:
        return None
    for place, waiting in _open_clauses(said):
        if said.tags[place] == "," and (said.words[place] != "," or _AFTERTHOUGHT.match(said.tags[: place + 4])):
            break
        if said.tags[place] == "F" and waiting < 0 and (place or said.words[0] in AUXILIARIES):
            word = said.words[place]
            is_a_noun = said.tags[place - 1 :] == "NF" and usual_tags(word)[:1] in ("N", "V") and word[-1] != "s"
            return None if is_a_noun or (said.tags[:place] == "G" and word.endswith("ed")) else place
    return None


def is_surely_finite(word: str) -> bool:
    """Unlike "logs" or "failed", about which the tagger can be wrong."""
    return word in AUXILIARIES or (usual_tags(word)[:1] == "F" and "N" not in usual_tags(word) and word[-1] == "s")


def is_mid_clause(said: Tagged, end: int) -> bool:
    """Whether the words before `end` open a clause whose verb is still to come."""
    if "S" not in said.tags[:end] and _BEFORE_A_CLAUSE.isdisjoint(said.words[:end]) and said.words[0] != "ensure":
        return False
    waiting = [count for place, count in _open_clauses(said, optional=False) if place < end]
    return bool(waiting) and waiting[-1] > 0


def _open_clauses(said: Tagged, optional: bool = True) -> Iterator[tuple[int, int]]:
    """After each word, how many inner clauses wait for their verb; -1 at a verb that belongs to none.

    `optional` counts also the clause that may follow a verb such as "check".
    """
    words, tags = (*said.words, ""), said.tags + "$"
    waiting, had_inner, last = 0, False, "^"
    for place, (word, tag) in enumerate(zip(said.words, said.tags, strict=True)):
        following = tags[place + 1] if tags[place + 1] not in "R(" else tags[place + 1 :].lstrip("R(")[0]
        if tag == "F" and word not in ("we'll", "we're", "it's", "they're") and last in "FC" and had_inner:
            pass  # "that reads and writes"
        elif tag == "F":
            had_inner |= waiting > 0
            waiting -= 1
        elif tag == "S" or (word in _JOINS_CLAUSES and (word not in _PREPOSITIONS_TOO or following == "O")):
            waiting += following not in "ZG$" and last != "S" and words[place + 1] != "of"
        elif word in _PERSONAL and following == "F" and last in "NO" and not waiting:
            waiting += (
                tags[0] not in "IR" and words[0] != "according"
            )  # "the types it mentions", but not "In May we met"
        elif word == "," and had_inner:
            waiting = 0
        elif not place and word in TAKES_A_CLAUSE and (tag == "V" or word == "ensure"):
            waiting += following != "S" and (optional or word == "ensure")
        elif word in _BEFORE_A_CLAUSE and following != "S" and not waiting:
            waiting += 1
        yield place, waiting
        waiting, last = max(0, waiting), last if tag in "R(" else tag
