"""A name for any clause."""

from bot.extract.actions import LISTED, read_sentence
from bot.extract.grammar import mid_sentence, protect, stems
from bot.extract.labels import labels_for, stated_priority, usual_priority
from bot.extract.proposal import Proposal
from bot.extract.titles import title_from
from bot.text.blocks import parse_blocks
from bot.text.sentences import sentences


def imperative_name(clause: str, default_verb: str = "Add") -> str:
    """A clean imperative of at most 100 characters. `default_verb` serves a clause that suggests none."""
    clause = " ".join(clause.split())
    actions = read_sentence(clause, LISTED._replace(verb=default_verb.lower()))
    return actions[0].name if actions else title_from(f"{default_verb} {mid_sentence(protect(clause))}")


def proposal_for_part(part: str, body: str) -> Proposal:
    """One part of a compound issue, with the sentences of the issue's body that are about it."""
    name, subject = imperative_name(part), stems(part.partition(" ")[2])
    blocks = (block for block in parse_blocks(body) if block.kind in ("paragraph", "item"))
    about = [said for block in blocks for said in sentences(block.text) if subject & stems(said) and part not in said]
    labels = labels_for(name)
    priority = stated_priority(part) or usual_priority("RECOMMENDED", labels)
    description = "\n".join([part, *about[:6]])
    return Proposal(name, description, "RECOMMENDED", "", part, labels, priority, "A part of this issue", None, 1, 1)
