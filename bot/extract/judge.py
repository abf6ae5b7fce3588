"""The rules read and name a sentence. The sentence model decides the doubtful ones, and may find one firmer."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice

from bot.extract.actions import read_sentence
from bot.extract.proposal import Action, Strength
from bot.extract.sections import Place
from bot.extract.setting import Setting
from bot.extract.spots import Spot, action_terms, spots
from bot.text.blocks import Block

# Log-odds, chosen on projects that the model had not learned from. The first is of the sentence alone.
TO_REREAD, TO_KEEP, TO_ADD, TO_FIRM_UP = -1.5, -1.7, 0.3, 0.5
SHORTEST_NOTE = 500  # characters; in a shorter one the model drops plain requests
LONGEST_NOTE, MOST_SENTENCES = 20_000, 500  # beyond which it would take too much time and memory

_OPEN_MINDED = Setting(Strength.FAINT, faults=True)


def reread(sentence: str) -> list[Action]:
    """As if work were expected where the sentence stands, since a section's heading or genre can mislead."""
    return read_sentence(sentence, _OPEN_MINDED)


class Judge:
    """Of one note."""

    def __init__(self, blocks: Sequence[Block], places: Iterable[Place]) -> None:
        self._read = cache(read_sentence)
        self._scores: dict[tuple[int, str], Sequence[float]] = {}
        if seen := _to_weigh(blocks, places):
            from bot.extract.network import shipped  # late, since numpy is slow to import

            self._model = shipped()
            keys = [(spot.block.first_line, spot.sentence) for spot in seen]
            self._scores = dict(zip(keys, self._model.scores(seen), strict=True))

    def actions(self, block: Block, sentence: str, setting: Setting) -> list[Action]:
        read, scores = self._read(sentence, setting), self._scores.get((block.first_line, sentence))
        if scores is None:
            return read
        is_worth_rereading = not read and scores[0] > TO_REREAD and setting.floor < Strength.ASSIGNED
        actions = reread(sentence) if is_worth_rereading else read
        if not actions:
            return []
        terms = action_terms(actions[0], setting, is_reread=not read)
        odds, recommended, *weaker = self._model.with_reading(scores, terms)
        if odds < (TO_KEEP if read else TO_ADD) and not (read and _is_explicit(read[0], block, setting)):
            return []
        return list(map(_firmed_up, actions)) if recommended - max(weaker) > TO_FIRM_UP else actions


def _to_weigh(blocks: Sequence[Block], places: Iterable[Place]) -> list[Spot]:
    """All of a note's sentences, or none."""
    if not SHORTEST_NOTE <= sum(len(block.text) + 1 for block in blocks if block.kind != "code") <= LONGEST_NOTE:
        return []
    seen = list(islice(spots(blocks, places), MOST_SENTENCES + 1))
    return seen if len(seen) <= MOST_SENTENCES else []


def _is_explicit(action: Action, block: Block, setting: Setting) -> bool:
    """Marked or assigned, a checkbox, an action item or a listed bug, or a command in a list of work."""
    is_called_for = setting.confidence == "RECOMMENDED" or action.strength >= Strength.STATED
    return action.strength == Strength.ASSIGNED or block.ticked is False or (setting.listed and is_called_for)


def _firmed_up(action: Action) -> Action:
    """No tag is ever lowered: the model takes "we should" for less than the tags' definition does."""
    if action.confidence != "DEFAULT":
        return action
    return replace(action, confidence="RECOMMENDED", rationale=f"{action.rationale}, and meant firmly")
