"""Naming an entry in a list of work that has neither a command nor a cue."""

import re

from bot.extract import faults, phrasing
from bot.extract.clauses import AUXILIARIES
from bot.extract.data import word_list
from bot.extract.grammar import (
    PRONOUNS,
    is_command,
    is_statement,
    mid_sentence,
    reveal,
    words_of,
)
from bot.extract.markers import Marked, is_person
from bot.extract.questions import from_question
from bot.extract.requirements import from_requirement
from bot.extract.setting import Setting
from bot.extract.tagging import tagged, usual_tags
from bot.extract.verbs import IDLE, base_form, is_past

OPENERS = re.compile(
    r"(?:(?:also|and|but|so|then|next|finally|lastly|first|second|third|please|pls|plus|oh|ok|okay|yes|yeah|just|now"
    r"|additionally|ideally|eventually|later|maybe|perhaps|possibly"
    r"|potentially|probably|optionally|definitely|(?:longer|long|short)[ -]term|in the future|in addition|going forward"
    r"|for now|next time|some ?day|at some point|btw|always|(?!apply|reply|supply|only|\w*(?:night|week|month|quarter"
    r"|dai|ear|friend|assemb"
    r"|fami)ly)[a-z]{4,}ly),? "
    r"|(?:if|when|whenever|once|after|before|for|in|on|as|to|while) [^,]{1,80}, (?!and |or ))+",
    re.IGNORECASE,
)
_NOTE_DOWN = re.compile(r"note (?:in|it|down|the) ", re.IGNORECASE)
_FIRM = re.compile(r" (?:will|should|must|(?:is|are) going to) ")
_ABSENT = re.compile(r"no (?:way to|support|(?:\S+ ){1,2}for) ", re.IGNORECASE)
_LAST_LATIN = "\u024f"
_ADJECTIVES_TOO = word_list("adjectives_too")


def entry_phrase(marked: Marked, setting: Setting) -> str | None:
    text = OPENERS.sub("", marked.text, 1) if OPENERS.match(marked.text) else marked.text
    first = (words_of(text[:60]) or ["none"])[0]
    if (
        first in ("none", "n/a", "nothing", "tbd", "thanks", "todo", "not")
        or (first == "see" and not re.match(r"see (?:if|whether|where|how|what|why) ", text, re.IGNORECASE))
        or (first == "no" and setting.verb != "fix" and not _ABSENT.match(text))
        or (text.endswith(":") and " " not in text)
        or reveal(first).startswith(("http", "<http"))
    ):
        return None
    if first == "the" and marked.text.lower().startswith("then the "):  # Its verb is in the entry before.
        return None
    if setting.verb == "fix" and re.search(r"\bplease\b", text):
        return None
    if first[0] > _LAST_LATIN and first[0].isalpha():  # An English verb would not suit it.
        return text
    is_assigned = setting.confidence == "RECOMMENDED"
    if text.endswith("?") and (question := from_question(text)):
        return question
    if first in ("what", "why", "who") or (first == "how" and text.endswith("?")):
        return None
    is_bug = setting.verb == "fix" or (is_assigned and faults.reports_a_fault(text, strictly=True))
    if is_bug and (complaint := faults.from_complaint(text)):
        return complaint
    if setting.verb == "decide on" and first in ("how", "whether", "when", "where", "which"):
        return f"decide {mid_sentence(text)}"
    if re.match(r"how to |how .*\w$", text, re.IGNORECASE):
        return f"document {mid_sentence(text)}"
    if first in ("see", "try") or _NOTE_DOWN.match(text):
        return phrasing.from_verb_phrase(mid_sentence(text))
    if first == "be" and tagged(text).tags[1:2] in ("J", "R"):
        return from_requirement("it", mid_sentence(text))
    if first in ("don't", "never", "be", "keep") or (first == "only" and is_command(text[5:], among_work=True)):
        return text if is_assigned else None
    if marked.topic and not (is_assigned and is_person(marked.topic)):
        if re.match(r"(?:this|it|there|we)\b.{0,30}\b(?:no|not)\b", text, re.IGNORECASE):
            return None
        return _from_labelled(marked.topic, text, setting.verb)
    if wish := re.match(r"it (?:should|must|needs to) ", text, re.IGNORECASE):
        return from_requirement("it", text[wish.end() :])
    if is_statement(text):
        if setting.verb == "fix" and first == "there":
            return None if re.match(r"there \w+ no ", text.lower()) else faults.from_report(text)
        if setting.verb == "fix":
            return (
                faults.from_report(text)
                if first == "it" or re.match(r"(?:\w+n't|cannot|does not) ", text.lower())
                else None
            )
        return _from_statement(text) if is_assigned else _from_outcome(text)
    is_report = is_past(first) and setting.verb != "fix" and base_form(first) and not _is_attribute(first, text)
    is_sentence = first in ("the", "this", "these", "if", "when") and text.endswith(".") and not is_assigned
    is_description = first.endswith("s") and base_form(first) and words_of(text[:80])[1:2] in (["the"], ["a"], ["an"])
    if is_report or is_sentence or is_description or (first in IDLE and tagged(text).tags[0] == "V"):
        return None
    is_choice = text.endswith("?") and re.search(" (?:rather than|instead of|or|vs) ", text)
    return phrasing.from_entry(text, "consider" if is_choice else setting.verb)


def _from_outcome(text: str) -> str | None:
    """An entry written as its result: "The compiler will emit a message"."""
    modal = _FIRM.search(text)
    subject = text[: modal.start()] if modal else ""
    if not modal or "," in subject or subject.partition(" ")[0].lower() in PRONOUNS or is_statement(subject):
        return None
    return from_requirement(subject, text[modal.end() :])


def _from_statement(text: str) -> str | None:
    """An action item written as a promise, as its result, or as what is wrong now."""
    if ours := re.match(r"(?:we|you|i)(?:'ll| will)? ", text, re.IGNORECASE):
        return phrasing.from_verb_phrase(text[ours.end() :]) if is_command(text[ours.end() :]) else None
    if re.search(", (?:but )?(?:it )?should ", text):
        return faults.from_report(text)
    if _FIRM.search(text) or re.search(r" (?:would|could|can|may|might) ", text):
        return _from_outcome(text)
    if re.search(r"\b(?:was|were|did|had|done|fine|ready|good|stays?|remains?)\b", text):
        return None
    if words_of(text[:40])[0] in PRONOUNS | AUXILIARIES:
        return None
    if faults.reports_a_fault(text, strictly=False):
        return faults.from_complaint(text)
    return None if re.search(r" (?:is|are) (?!still )", text) and text.endswith(".") else text


def _is_attribute(participle: str, text: str) -> bool:
    """ "Signed releases", unlike "Signed the release"."""
    is_coined = participle.endswith(("ized", "ised")) or "-" in participle or usual_tags(participle)[:1] == "J"
    return (participle in _ADJECTIVES_TOO or is_coined) and tagged(text).tags[1:2] in ("N", "J", "G")


def _from_labelled(label: str, text: str, verb: str) -> str | None:
    """ "Dark mode: follows the system" is named by its label, and "export.py: CSV support" by what follows."""
    is_place = " " not in label or re.search(r"\d$", label) is not None
    if is_place and is_command(text.partition(", ")[0], among_work=True):
        return text
    if not is_place or " " not in text or (is_statement(text) and verb != "fix"):
        return phrasing.from_entry(label, verb) if text and not is_person(label) else None
    return phrasing.from_entry(text, verb)
