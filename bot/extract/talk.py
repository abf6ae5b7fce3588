"""What only sounds like work, or like firm work: advice to a reader, talk about talking, doubts."""

import re

from bot.extract.cues import Hit
from bot.extract.grammar import (
    protect,
    reveal,
)
from bot.extract.proposal import Strength
from bot.extract.setting import Setting

_HEDGE = re.compile(
    r"\b(?:maybe|perhaps|possibly|potentially|not sure|might|consider (?:\w+ing|whether|if|an?)|think about"
    r"|if we have time|if time permits|tbd)\b",
    re.IGNORECASE,
)
_LABELLED = re.compile(r"\S+ \w+:")  # "Release dashboard: …"
_SUPPOSES = re.compile(r"consider (?:two|three|the following|for example)\b", re.IGNORECASE)
CHATTER = re.compile(
    r"(?:chat|discuss|meet|talk|understand|acknowledge|point out|(?:accept|add|mention) that|run into"
    r"|break(?! \w* ?(?:up"
    r"|out|down|into))|(?:leave|pick|get) (?:it|this|that)|do (?:either|both)|target v?\d|(?:sync"
    r"|follow) (?:up )?offline"
    r"|(?:cancel|skip) (?:\w+ ){0,2}(?:meeting|call)|get (?:\w+ )?(?:feedback|input|people|eyes|sign-off|approval"
    r"|consensus|agreement|back))(?!\w)"
)
_HOW_TO = re.compile(r"(?:if|when|to|for (?:more|example|details)|in this case|alternatively)\b.*, ", re.IGNORECASE)
_NOT_A_TITLE = re.compile(
    r"(?:(?:(?<![{}])[{}] | = |</).*){2}| = .*\(|\b(?:from|off|to|on) (?:\w+ ){0,3}agenda\b|\blet (?:me|us) know\b"
    r"|^\S+ (?:\d+"
    r"|copyright .*|action|items?)$|^\S+ \d[\d./-]*(?:st|nd|rd|th)? "
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:r?uary|ch|il|e|y|ust|t?ember|ober)?(?: \d+)?$",
    re.IGNORECASE,
)
_NOT_WORDS = re.compile(r"^\S+ (?:[A-Z]\S+ )+<?\S+@\w+\.\S+$|^\S+ [<{|\[][^\s>}\]]*$")
TO_THE_READER = re.compile(
    r"\b(?:you|your|you're|yourself)\b|\bsay h(?:i|ello)\b|^(?:check out|check it|look at|find (?:out )?more"
    r"|get (?:started|involved|in touch)|reach out|stop by|sign up|follow (?:the|these|us)|contact us|give it"
    r"|consider (?:the"
    r"|this|an?) "
    r"|(?:download|watch|open|file|report|search|list|name|link|work|comment|order|group|model"
    r"|stage|script|style|stream|index|map|flag|host|post|demo|get|look|agree)\b(?! (?:up|an? |the |into|out"
    r"|rid|on \w+ing)))",
    re.IGNORECASE,
)


def is_chatter(hit: Hit, sentence: str, setting: Setting) -> bool:
    """Talk about talking, or the price of something that nobody has chosen: "If it moves, we need a proxy"."""
    is_consequence = setting.floor > Strength.FAINT and sentence.startswith("If ") and "need" in hit.cue.reason
    return is_consequence or CHATTER.match(hit.phrase) is not None


def doubt_in(clause: str, phrase: str) -> str | None:
    if re.search(r"\b(?:can|could) (?:you|someone|somebody|anyone|we please)\b", clause, re.IGNORECASE):
        return None
    if clause.partition("; ")[0].rstrip().endswith("?"):
        return "Asked as a question"
    lead = clause[: max(0, len(clause) - len(phrase)) + 16]
    hedge = _HEDGE.search(lead) or re.search(
        r"\b(?:maybe|perhaps|if we have time|if time permits)[.!)]*$", reveal(clause[-24:]), re.IGNORECASE
    )
    return f'Tentative ("{hedge[0].lower().rstrip(".")}")' if hedge else None


def instructs(command: str, opening: str, listed: bool) -> bool:
    """Whether a command is addressed to the reader of the text."""
    is_advice = _LABELLED.match(command) or TO_THE_READER.search(command) or _HOW_TO.match(opening)
    return bool(_SUPPOSES.match(command) or (is_advice and not listed))


def is_a_title(name: str) -> bool:
    """Unlike one word, a date, a signature, a line of code or a change to the agenda."""
    return (" " in name or not name.isascii()) and not (_NOT_A_TITLE.search(protect(name)) or _NOT_WORDS.search(name))
