from dataclasses import dataclass

from bot.extract.proposal import Confidence, Strength


@dataclass(frozen=True, slots=True)
class Setting:
    """How the place of a block changes the reading of its words."""

    floor: Strength = Strength.IMPLIED
    commands: bool = True  # an imperative asks for work here, unlike in an agenda
    listed: bool = False  # the block is an entry in a list of work, whatever its wording
    verb: str = "add"  # for an entry without one
    confidence: Confidence = "DEFAULT"  # of such an entry
    tentative: bool = False  # the whole list is
    subject: str = ""  # of its commands, after a lead-in such as "The exporter should:"
    reason: str = "An entry in a list of work"
