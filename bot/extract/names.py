"""A name for any clause."""

from dataclasses import replace

from bot.extract.actions import LISTED, read_sentence
from bot.extract.grammar import mid_sentence, protect
from bot.extract.titles import title_from


def imperative_name(clause: str, default_verb: str = "Add") -> str:
    """A clean imperative of at most 100 characters. `default_verb` serves a clause that suggests none."""
    clause = " ".join(clause.split())
    actions = read_sentence(clause, replace(LISTED, verb=default_verb.lower()))
    return actions[0].name if actions else title_from(f"{default_verb} {mid_sentence(protect(clause))}")
