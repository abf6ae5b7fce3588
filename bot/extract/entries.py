"""Naming an entry in a list of work that has neither a command nor a cue."""

import re

from bot.extract import faults, phrasing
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
from bot.extract.verbs import base_form, is_past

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
_MISBEHAVES = re.compile(r"^fix (?!.* (?:being|needing) )| (?:not|unable|ignored|lost|off|wrong\w*|incorrect\w*)\b")
_ABSENT = re.compile(r"no (?:way to|support|(?:\S+ ){1,2}for) ", re.IGNORECASE)
_LAST_LATIN = "\u024f"
_ADJECTIVES_TOO = word_list("adjectives_too")


def entry_phrase(marked: Marked, setting: Setting) -> str | None:
    text = OPENERS.sub("", marked.text, 1) if OPENERS.match(marked.text) else marked.text
    first = (words_of(text[:60]) or ["none"])[0]
    if (
        first in ("none", "n/a", "nothing", "tbd", "see", "thanks", "todo", "not")
        or (first == "no" and setting.verb != "fix" and not _ABSENT.match(text))
        or reveal(first).startswith(("http", "<http"))
    ):
        return None
    if first[0] > _LAST_LATIN and first[0].isalpha():  # An English verb would not suit it.
        return text
    is_assigned = setting.confidence == "RECOMMENDED"
    if text.endswith("?") and (question := from_question(text)):
        return question
    if first in ("what", "why", "who") or (first == "how" and text.endswith("?")):
        return None
    if setting.verb == "fix" and (complaint := faults.from_complaint(text)):
        return complaint
    if first in ("don't", "never", "be", "keep") or (first == "only" and is_command(text[5:], among_work=True)):
        return text if is_assigned else None
    if marked.topic and not (is_assigned and is_person(marked.topic)):
        if re.match(r"(?:this|it|there|we)\b.{0,30}\b(?:no|not)\b", text, re.IGNORECASE):
            return None
        return phrasing.from_entry(marked.topic, setting.verb)
    if wish := re.match(r"it (?:should|must|needs to) ", text, re.IGNORECASE):
        return from_requirement("it", text[wish.end() :])
    if is_statement(text):
        if setting.verb == "fix" and first in ("i", "we", "these", "you"):
            return None
        return (
            f"fix the bug where {mid_sentence(text)}"
            if setting.verb == "fix"
            else _from_statement(text)
            if is_assigned
            else None
        )
    is_report = is_past(first) and first not in _ADJECTIVES_TOO and setting.verb != "fix" and base_form(first)
    is_sentence = first in ("the", "this", "these", "if", "when") and text.endswith(".") and not is_assigned
    is_description = first.endswith("s") and base_form(first) and words_of(text[:80])[1:2] in (["the"], ["a"], ["an"])
    if is_report or is_sentence or is_description:
        return None
    is_choice = text.endswith("?") and re.search(" (?:rather than|instead of|or|vs) ", text)
    return phrasing.from_entry(text, "consider" if is_choice else setting.verb)


def _from_statement(text: str) -> str | None:
    """An action item written as its result ("The compiler will emit a message"), or as what is wrong now."""
    if ours := re.match(r"(?:we|you|i)(?:'ll| will)? ", text, re.IGNORECASE):
        return phrasing.from_verb_phrase(text[ours.end() :]) if is_command(text[ours.end() :]) else None
    if modal := re.search(r" (?:will|should|must|would|could|can|may|might) ", text):
        subject = text[: modal.start()]
        is_firm = modal[0] in (" will ", " should ", " must ") and subject.partition(" ")[0].lower() not in PRONOUNS
        return from_requirement(subject, text[modal.end() :]) if is_firm and "," not in subject else None
    if re.search(r"\b(?:was|were|did|had|done|fine|ready|good)\b", text):
        return None
    complaint = faults.from_complaint(text)
    if complaint is None and (words_of(text[:40]) or ["it"])[0] not in PRONOUNS:
        return f"fix the problem that {mid_sentence(text)}"
    if complaint and not _MISBEHAVES.search(complaint):
        return "address" + complaint.removeprefix("fix")
    return complaint
