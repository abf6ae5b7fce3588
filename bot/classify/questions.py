"""Whether an issue asks for help, as opposed to asking for work."""

import re

from bot.classify.features import Features
from bot.classify.result import Workflow
from bot.text.reading import Reading

_ENDS = 600  # people ask at the start, or after they have told their story

# Asked by someone who wants to be told, whatever the title says.
_ASKS_TO_BE_TOLD = (
    r"(?:what )?am i (?:doing|missing)|(?:what|where) (?:i am|i'm) doing wrong|did i (?:miss|mess|do)"
    r"|what (?:do |should |can )?i (?:have to |need to )?do\?|please (?:advi[sc]e|help)"
    r"|point me (?:to|in)|why can'?t i\b"
    r"|(?:can|could|would) (?:you|u|(?:some|any) ?(?:one|body))(?: guys| please|,)* "
    r"(?:help|tell|explain|show me|point|guide|advise|suggest|share|give|indicate)"
)
_ASKS_HOW = (
    r"how (?:(?:do|can|could|would|should) (?:i|you|one)|i can|to [^.?\n]{1,100}\?)"
    r"|(?:does|has) (?:some|any)(?:one|body)|is (?:there an?y? ?way|it (?:not )?possible) [^.?\n]{1,150}\?"
    r"|what(?:'s| is| would be) the (?:right|best|correct|proper|recommended|difference)"
    r"|any (?:ideas?|suggestions?|advice|tips|pointers|help)\b[^.?\n]{0,60}\?"
)
_QUESTION_TITLE = re.compile(
    rf"\b(?:{_ASKS_TO_BE_TOLD}|how (?:do|can|could|would|should) (?:i|you|one)|(?:please|pls|plz) help"
    r"|(?:does|has) (?:some|any)(?:one|body))\b"
    r"|^\W*(?:how to|question|help(?: needed| me| with|\W*$|[:!,\]])|need (?:some )?(?:help|advice)|q:|support:"
    r"|is (?:there|it) (?:a way|any|possible|normal|safe)|(?:can|do|should) i|why [^?]++\?|what(?:'s| is| does)"
    r"|where (?:is|are|can|do))"
)
_REQUEST = re.compile(
    r"\W*(?:can|could|would) (?:you|we) (?:please )?(?:add|make|fix|support|allow|get|have|remove|up(?:dat|grad)e"
    r"|speed|move|switch|migrate|document|improve)\b"
)
_TOLD = re.compile(rf"\b(?:{_ASKS_TO_BE_TOLD})")
_TOLD_OR_HOW = re.compile(rf"\b(?:{_ASKS_TO_BE_TOLD}|{_ASKS_HOW})")
_NAMES_WORK = frozenset({"fault", "slow", "feature"})


def asks_for_help(reading: Reading, seen: Features, winner: Workflow) -> bool:
    title = reading.title[:300].lower()
    if _QUESTION_TITLE.search(title):
        return True
    if winner in ("research", "product-design"):  # open questions are what such work is made of
        pattern = _TOLD
    elif title.endswith("?") and not _REQUEST.match(title):
        return True
    else:
        pattern = _TOLD_OR_HOW if _NAMES_WORK.isdisjoint(name for name, _, _ in seen.title.concepts) else _TOLD
    prose = reading.prose
    ends = (prose if len(prose) <= 2 * _ENDS else f"{prose[:_ENDS]}\n{prose[-_ENDS:]}").lower()
    return ("?" in ends or "please" in ends or "why can" in ends) and pattern.search(ends) is not None
