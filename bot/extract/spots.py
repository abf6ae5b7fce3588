"""The sentences of a note as the sentence model sees them. Letter case plays no part.

A change here needs the model to be trained again (training/notes/README.md).
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.extract.proposal import Action
from bot.extract.sections import Place, work_cell
from bot.extract.setting import Setting
from bot.text.blocks import Block
from bot.text.sentences import sentences

NOWHERE = -1
MOST_WORDS = 48  # of a sentence

_WORD = re.compile(r"`[^`]*`|https?://\S+|[@#]?[^\W_]+(?:['._/-][^\W_]+)*|->|[?:;,.(\"!→-]")
_CLASS = re.compile(r"^[`@#]|://|(?P<number>^\d)|(?P<path>[._/]\w)|(?:ing|ed|s|ly|tion|)$")


class Spot(NamedTuple):
    sentence: str
    number: int  # in its block
    block: Block
    place: Place
    heading: int  # the index of the spot that heads its section
    lead: int  # and of the last one of its block's parent or lead-in


def sentences_of(block: Block) -> list[str]:
    if block.kind == "code":
        return ["`code`"]
    cell = work_cell(block) if block.kind == "row" else None
    return sentences(block.text if cell is None else block.cells[cell][1])


def spots(blocks: Iterable[Block], places: Iterable[Place]) -> Iterator[Spot]:
    heading, count = NOWHERE, 0
    last: list[int] = []  # of each block
    for block, place in zip(blocks, places, strict=True):
        above = block.lead_in if block.parent is None else block.parent
        lead = NOWHERE if above is None else last[above]
        for number, sentence in enumerate(sentences_of(block)):
            yield Spot(sentence, number, block, place, heading, lead)
            count += 1
        last.append(count - 1)
        if block.kind == "heading" or (block.bold and block.kind == "paragraph"):
            heading = count - 1


def words(sentence: str) -> list[str]:
    return ["^", *_WORD.findall(sentence[:400].lower().replace("’", "'"))[:MOST_WORDS], "$"]


def word_class(word: str) -> str:
    """What stands in for a word that the model does not know: its sort, or its ending."""
    found = next(_CLASS.finditer(word))
    return f"<{found.lastgroup or found[0]}>"


def place_terms(spot: Spot) -> tuple[str, ...]:
    block = spot.block
    role = "entry" if block.kind != "paragraph" and not spot.number else "prose"
    return (
        f"{block.kind} {min(spot.number, 3)}",
        f"level {min(block.level, 3)} {block.kind == 'heading'}",
        f"ticked {block.ticked}",
        f"{role} in {spot.place.kind}",
        f"{role} read {_manner(spot.place.setting)}",
        f"length {min(spot.sentence.count(' ') // 3, 10)}",
    )


def action_terms(action: Action, setting: Setting, is_reread: bool) -> tuple[str, ...]:
    """What the rules made of a sentence."""
    reading = "reread" if is_reread else "read"
    return (
        f"{reading} {action.confidence}",
        f"{reading} {action.confidence} {_manner(setting)}",
        f"{reading} {action.rationale.partition(' (')[0]}",
        f"because {action.rationale}",
        f"named {action.name.partition(' ')[0].lower()}",
        f"named with {min(action.name.count(' '), 6)}",
    )


def _manner(setting: Setting | None) -> str:
    if setting is None:
        return "never"
    return f"{setting.floor:d}{setting.commands:d}{setting.listed:d}{setting.tentative:d}{setting.verb == 'fix':d}"
