"""Notes as runs of sentences, each with the answer that the models should learn for it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.extract.actions import read_sentence
from bot.extract.judge import reread
from bot.extract.sections import places
from bot.extract.spots import NOWHERE, Spot, action_terms, spots
from bot.text.blocks import parse_blocks
from training.notes.marked import Note

LETTERS = "RDA"
OPTIONAL = 0.5  # how far an optional item counts as work
PASSAGE = 24  # sentences


@dataclass(slots=True)
class Lesson:
    source: str
    spots: list[Spot]
    readings: list[tuple[str, ...]]  # the `action_terms` of each spot, if the rules can name it
    answers: NDArray[np.float32]  # spots by: the probability of work, and its share of each of LETTERS


def labelled(note: Note) -> Lesson:
    lesson = _unanswered(note.source, _spots(note.text))
    said = [_plain(spot.sentence) for spot in lesson.spots]
    for letter, quote in sorted(note.items, key=lambda item: item[0].isupper()):
        likeness = [_likeness(_plain(quote), sentence) for sentence in said]
        if max(likeness, default=0) > 0.5:
            tag = [letter.upper() == each for each in LETTERS]
            lesson.answers[np.argmax(likeness)] = [1 if letter.isupper() else OPTIONAL, *tag]
    return lesson


def unlabelled(source: str, document: str) -> Iterator[Lesson]:
    """In passages, for the teacher to answer."""
    whole = _spots(document)
    for start in range(0, len(whole), PASSAGE):
        passage = [
            spot._replace(heading=max(spot.heading - start, NOWHERE), lead=max(spot.lead - start, NOWHERE))
            for spot in whole[start : start + PASSAGE]
        ]
        yield _unanswered(source, passage)


def _spots(text: str) -> list[Spot]:
    blocks = parse_blocks(text)
    return list(spots(blocks, places(blocks, "")))


def _unanswered(source: str, found: list[Spot]) -> Lesson:
    return Lesson(source, found, list(map(_reading, found)), np.zeros((len(found), 1 + len(LETTERS)), np.float32))


def _reading(spot: Spot) -> tuple[str, ...]:
    if spot.place.setting is None or spot.block.kind in ("code", "heading"):
        return ()
    setting = spot.place.setting._replace(listed=False) if spot.number else spot.place.setting
    read = read_sentence(spot.sentence, setting)
    actions = read or reread(spot.sentence)
    return action_terms(actions[0], setting, is_reread=not read) if actions else ()


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\]\([^)]*\)", " ", text).lower()))


def _likeness(quote: str, sentence: str) -> float:
    """Of two sentences that hold the quotation, the shorter is the likelier."""
    wanted = set(quote.split())
    return (quote in sentence) + len(wanted & set(sentence.split())) / max(1, len(wanted)) - len(sentence) / 10_000
