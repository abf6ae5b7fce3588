"""An open question as the decision that it calls for."""

import re

from bot.extract.grammar import (
    DETERMINERS,
    mid_sentence,
)
from bot.extract.tagging import usual_tags
from bot.extract.verbs import IDLE, is_past, is_verb, third_person

_ASKS_HOW = re.compile(
    r"(how|what|where|when|which(?: \w+)?|who) (?:should|do|can|could|will|would|shall) (?:we|i) (?:want to |need to "
    r"|best )?(.+)",
    re.IGNORECASE,
)


def from_question(question: str) -> str | None:
    """An open question: "How should we version the API?"."""
    question = question.rstrip("?")
    if about := re.match(r"(?:what|how) about (?!\w+ing )(.+)", question, re.IGNORECASE):
        return f"consider {about[1]}"
    if how := _ASKS_HOW.match(question):
        return f"decide {how[1].lower()} to {how[2]}"
    if re.match(
        r"(?:whether|how to|what to|where to) |(?:what|who) (?:happens|should (?:happen|own|be))|who (?!is |has "
        r"|was )\w+s ",
        question,
        re.IGNORECASE,
    ):
        return f"decide {mid_sentence(question)}"
    if what := re.match(r"(?:what|which|who)(?: is| are|'s) (?!\w+ing )(.+)", question, re.IGNORECASE):
        return f"determine {what[1]}"
    opening = re.match(
        r"((?:how(?: many \w+| long| much| often)?|what|where|when|which \w+) )?(should|can|could|will|would|is|are"
        r"|does|do) ",
        question,
        re.IGNORECASE,
    )
    if not opening:
        return None
    words, auxiliary = question[opening.end() :].split(" "), opening[2].lower()
    linking = auxiliary in ("is", "are")
    first = 2 if words[0].lower() in DETERMINERS - {"this", "that"} else 1
    verbs = (n for n in range(first, min(len(words), 7)) if _starts_predicate(words[n], linking))
    place = first if words[0] in ("we", "it", "there", "this", "they") else next(verbs, None)
    if place is None or words[0] == "you":
        return None
    predicate = words[place:]
    if auxiliary == "does" and predicate:
        predicate[0] = third_person(predicate[0])
    clause = [*words[:place], *([] if auxiliary in ("do", "does") else [auxiliary]), *predicate]
    return f"decide {(opening[1] or 'whether ').lower()}{' '.join(clause)}"


def _starts_predicate(word: str, linking: bool) -> bool:
    if linking:
        return (
            word in DETERMINERS
            or is_past(word)
            or usual_tags(word)[:1] in ("J", "R")
            or word.endswith(("able", "ible", "enough", "worth", "necessary", "ing"))
        )
    return word == "also" or word in IDLE or is_verb(word)
