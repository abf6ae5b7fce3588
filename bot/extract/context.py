"""What neighbouring sentences do to an item: they go on about it, or take it back."""

import re
from dataclasses import replace

from bot.extract.grammar import stems
from bot.extract.pronouns import dangles, is_vague
from bot.extract.proposal import Action, Strength

OWN_BULLET = re.compile(r"(?:\*+|->|\(?[a-z\d][.)]) ")
_NEW_TOPIC = re.compile(
    r"\b(?:also|another|additionally|in addition|finally|separately|as well|too|second(?:ly)?|third|lastly|next|then"
    r"|plus|other)\b",
    re.IGNORECASE,
)
_WITHDRAWN = re.compile(
    r"\b(?:decided (?:against|not to)|(?:was|were|is|got|we) rejected|ruled (?:it |this |that )?out|not worth (?:it|the"
    r"|doing)|won't (?:do|fix|be doing|pursue)|not going to (?:do|happen|pursue)"
    r"|(?:already|now|since been) (?:been )?(?:done|fixed|implemented|exists|shipped|merged|resolved)|(?:this|that"
    r"|it) (?:was|has been|is) (?:done|fixed|resolved|merged)|never ?mind|scratch that|(?:this|that"
    r"|it) is no longer (?:needed|necessary"
    r"|relevant)"
    r"|(?:unfortunately|but|however),? (?:this|that|it) (?:does not|doesn't|won't|will not|wouldn't|would not) work"
    r"|(?:is|that's|it's) out of scope(?! for now)|let's not|said no)\b|^(?:no[,.:]|nope|rejected\b|done\W*$|done (?:in"
    r"|by)\b|fixed (?:in"
    r"|by)\b)"
)
_ANOTHER_IDEA = re.compile(
    r"(?:maybe|perhaps|what (?:if|about)|how about|should we|could we|we (?:may|might)|might|similarly"
    r"|an?(?= \w+ could))\b",
    re.IGNORECASE,
)
_LONGEST_SOURCE = 240


def is_withdrawn(sentence: str, within: int = 40) -> bool:
    """Whether it takes back what came before. Words further in than `within` are about something else."""
    found = _WITHDRAWN.search(sentence[: within + 60].replace("’", "'").lower())
    return found is not None and found.start() <= within


def merged(first: Action, second: Action, distance: int, in_one_entry: bool) -> Action | None:
    """One action for both, if the second, `distance` sentences later, only goes on about the first."""
    if distance == 0 or second.strength == Strength.ASSIGNED or OWN_BULLET.match(second.sentence):
        return None
    kept = _kept(first, second, distance, in_one_entry)
    both = f"{first.clause} {second.clause}"
    adjoin = distance == 1 and both in f"{first.sentence} {second.sentence}" and len(both) <= _LONGEST_SOURCE
    return replace(kept, clause=both) if kept and adjoin else kept


def _kept(first: Action, second: Action, distance: int, in_one_entry: bool) -> Action | None:
    ours, theirs = stems(first.name.partition(" ")[2]), stems(second.name.partition(" ")[2])
    refers_back = is_vague(second.name) or (distance == 1 and dangles(second.name) and len(theirs) < 4)
    if (
        refers_back
        or ours == theirs
        or (distance < 3 and (ours < theirs or theirs < ours) and min(len(ours), len(theirs)) > 1)
    ):
        firmer = distance == 1 and second.confidence == "RECOMMENDED" != first.confidence
        return replace(first, confidence=second.confidence, rationale=second.rationale) if firmer else first
    if _NEW_TOPIC.search(second.sentence[:60]) and not (in_one_entry and second.confidence == "ALTERNATIVE"):
        return None
    if first.is_complaint and not second.is_complaint and distance <= 2 and second.strength >= Strength.IMPLIED:
        related = stems(first.sentence) & stems(second.sentence)
        return second if in_one_entry or related or first.strength == Strength.FAINT else None
    if second.is_complaint and distance == 1 and first.name.startswith("Fix the "):
        return first  # its cause, or another symptom
    if in_one_entry:
        return second if first.strength == Strength.FAINT < second.strength else first
    is_its_own = _ANOTHER_IDEA.match(second.sentence) or second.sentence.lower().startswith(second.name.lower()[:8])
    if second.confidence == "ALTERNATIVE" and distance < 3 and not is_its_own:
        return first
    return first if second.strength == Strength.FAINT and distance == 1 else None
