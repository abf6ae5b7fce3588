"""How likely a sentence is to state open work: a logistic regression (training/notes/sentences.py)."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise, repeat
from typing import NamedTuple

from bot.extract.data import load_rows
from bot.extract.grammar import FUNCTION_WORDS
from bot.extract.proposal import Action
from bot.extract.setting import Setting
from bot.extract.tagging import usual_tags
from bot.text.blocks import Block
from bot.text.words import stem

SCALE = 100
_TOKEN = re.compile(r"`[^`]*`|https?://\S+|[@#]?\w+(?:['.-]\w+)*|[?:;,(\"!→]|->")
_LONGEST = 400  # characters


class Spot(NamedTuple):
    """A sentence, and where it stands."""

    sentence: str
    number: int  # in its block
    setting: Setting
    section: str | None  # a kind of sections.py
    block: Block
    lead: str  # the parent or the lead-in of its block


def log_odds(terms: Iterable[str]) -> float:
    return sum(map(_weights().get, terms, repeat(0))) / SCALE


def sentence_terms(spot: Spot) -> set[str]:
    words, block, setting = _words(spot.sentence), spot.block, spot.setting
    shapes = ["^", *map(_shape, words), "$"]
    role = "entry" if block.kind != "paragraph" and not spot.number else "prose"
    return {
        "<bias>",
        *words,
        *map(" ".join, pairwise(["^", *words, "$"])),
        *[f"<shape> {first} {second}" for first, second in pairwise(shapes)],
        *[f"<opening> {word}" for word in words[:3]],
        f"<opening> {role} {shapes[1]}",
        f"<opening> {role} {' '.join(shapes[1:3])}",
        f"<opening> {role} {shapes[1]} {spot.section}",
        *_around("<heading>", role, "".join(block.headings[-1:])[:60]),
        *_around("<lead>", role, spot.lead[-120:]),
        f"<place> {role} {spot.section}",
        f"<place> {setting.floor:d} {setting.commands:d} {setting.listed:d} {setting.verb == 'fix':d}",
        f"<place> {block.kind} {min(spot.number, 3)} {min(block.level, 3)} {block.ticked}",
        f"<place> {min(len(words) // 3, 10)}",
    }


def action_terms(action: Action, spot: Spot, is_reread: bool) -> set[str]:
    """What the rules made of the sentence."""
    reason = action.rationale.partition(" (")[0]
    return {
        f"<rule> {action.rationale}",
        f"<rule> {action.strength:d} {action.confidence} {action.is_complaint:d}",
        f"<rule> name {action.name.partition(' ')[0]}",
        f"<rule> length {min(action.name.count(' '), 6)}",
        f"<rule> {action.strength:d} {spot.section}",
        *[f"<rule> {is_reread:d} {fact}" for fact in ("", reason, spot.section, f"{action.strength:d}")],
    }


@lru_cache(64)
def _around(part: str, role: str, text: str) -> list[str]:
    return [f"{part} {role} {stem(word)}" for word in _words(text)]


def _words(text: str) -> list[str]:
    return list(map(_word, _TOKEN.findall(text[:_LONGEST].replace("’", "'"))))


@lru_cache(4096)
def _word(token: str) -> str:
    """In lower case. Code, handles, references, numbers, addresses and rare names are each one word."""
    word = token.lower()
    if word[0] in "`@#":
        return word[0]
    if word[0].isdigit():
        return "0"
    if "://" in word:
        return "://"
    return word if word == token or usual_tags(word) else "X"


@lru_cache(4096)
def _shape(word: str) -> str:
    if word in FUNCTION_WORDS or not word[0].islower():
        return word
    return usual_tags(word)[:1] or ("D" if word.endswith("ed") else "G" if word.endswith("ing") else "N")


@cache
def _weights() -> dict[str, int]:
    return {term: int(weight) for term, weight in load_rows("sentences").items()}
