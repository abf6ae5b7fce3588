"""The rules find and name what may be work in a sentence, and the sentence model decides the doubtful cases."""

from collections.abc import Callable

from bot.extract.actions import read_sentence
from bot.extract.proposal import Action, Strength
from bot.extract.sentence_model import Spot, action_terms, log_odds, sentence_terms
from bot.extract.setting import Setting

Reader = Callable[[Spot], list[Action]]

# Log-odds, chosen by cross-validation. The first is of the sentence alone, and saves the time of reading it twice.
WORTH_REREADING, POSSIBLE, LIKELY, LIKELY_IN_A_MANUAL = -3.5, -1.8, -1.2, -0.5
_MANUALS = ("manual", "reference")
_NEVER_REREAD = ("history", "instructions")
_OPEN_MINDED = Setting(Strength.FAINT, faults=True, lenient=True)


def judged(spot: Spot) -> list[Action]:
    found = read_sentence(spot.sentence, spot.setting)
    if found and _is_beyond_doubt(found[0], spot):
        return found
    odds = log_odds(sentence_terms(spot))
    actions = found or (reread(spot) if odds > WORTH_REREADING else [])
    needed = LIKELY_IN_A_MANUAL if spot.section in _MANUALS else POSSIBLE if found else LIKELY
    return actions if actions and odds + log_odds(action_terms(actions[0], spot, not found)) > needed else []


def reread(spot: Spot) -> list[Action]:
    """As if work were expected where the sentence stands, since a section's heading or genre can mislead."""
    return [] if spot.section in _NEVER_REREAD else read_sentence(spot.sentence, _OPEN_MINDED)


def _is_beyond_doubt(action: Action, spot: Spot) -> bool:
    """A block's first sentence makes its point, and later ones often only explain it."""
    return action.strength == Strength.ASSIGNED or not (spot.number or spot.section in _MANUALS)
