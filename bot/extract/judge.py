"""The rules read a sentence. Where they find nothing, the sentence model may have them look again."""

from collections.abc import Callable

from bot.extract.actions import read_sentence
from bot.extract.proposal import Action, Strength
from bot.extract.sentence_model import Spot, action_terms, log_odds, sentence_terms
from bot.extract.setting import Setting

Reader = Callable[[Spot], list[Action]]

# Log-odds, chosen by cross-validation. The first is of the sentence alone, and saves the time of reading it twice.
WORTH_REREADING, LIKELY, LIKELY_IN_A_MANUAL = -3.5, -0.8, -0.3
_NEVER_REREAD = ("history", "instructions")
_OPEN_MINDED = Setting(Strength.FAINT, faults=True, lenient=True)


def judged(spot: Spot) -> list[Action]:
    """The model never overrules the rules: it gains little by that, and drops terse items such as "update docs"."""
    if found := read_sentence(spot.sentence, spot.setting):
        return found
    odds = log_odds(sentence_terms(spot))
    actions = reread(spot) if odds > WORTH_REREADING else []
    needed = LIKELY_IN_A_MANUAL if spot.section in ("manual", "reference") else LIKELY
    return actions if actions and odds + log_odds(action_terms(actions[0], spot, is_reread=True)) > needed else []


def reread(spot: Spot) -> list[Action]:
    """As if work were expected where the sentence stands, since a section's heading or genre can mislead."""
    return [] if spot.section in _NEVER_REREAD else read_sentence(spot.sentence, _OPEN_MINDED)
