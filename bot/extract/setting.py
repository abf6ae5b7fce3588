from typing import NamedTuple

from bot.extract.proposal import Confidence, Strength


class Setting(NamedTuple):
    """How the place of a block changes the reading of its words."""

    floor: Strength = Strength.IMPLIED
    commands: bool = True  # an imperative asks for work here, unlike in an agenda
    listed: bool = False  # the block is an entry in a list of work, whatever its wording
    verb: str = "add"  # for an entry without one
    confidence: Confidence = "DEFAULT"  # of such an entry
    tentative: bool = False  # the whole list is
    is_notes: bool = True  # in a manual, "Library to parse it" assigns nothing and "we must escape it" teaches
    faults: bool = False  # a statement with a "not" or an "only" is likely to be one
    subject: str = ""  # of its commands, after a lead-in such as "The exporter should:"
    reason: str = "An entry in a list of work"
