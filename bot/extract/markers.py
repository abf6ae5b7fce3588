"""What people put around an item: "AI:", "Bug:", a speaker, an owner, "(done)"."""

import re
from typing import Literal, NamedTuple

from bot.extract.data import word_list
from bot.extract.grammar import FUNCTION_WORDS, reveal
from bot.extract.tagging import is_name, usual_tags
from bot.extract.verbs import NOUN_LIKE, base_form

Marker = Literal["action", "bug", "idea", "closed"]

_NAME = r"(?:@[\w/-]+|[A-Z][\w'-]*(?: [A-Z][\w'-]*\.?)?)"
PEOPLE = rf"{_NAME}(?:(?:, | and | & | ?/ ?| ?\+ ?){_NAME}){{0,3}}"
_MARKER = re.compile(
    r"\[?(?:(?P<action>(?-i:AI|AIs|AP|AR)|actions?(?: items?| points?)?|to[ -]?do|today|next steps?|follow[ -]?ups?"
    r"|task|homework|feature(?: request)?|enhancement|urgent|critical|blocker|p[0-4]"
    r"|(?:must|nice)[ -](?:to[ -])?have|request)"
    r"|(?P<bug>bug|fixme|known issue|regression|defect)|(?P<idea>idea|proposal|suggestion|maybe|wish|stretch(?: goal)?)"
    r"|(?P<closed>done|fixed|completed?|resolved|shipped|merged|rejected|declined|dropped|cancell?ed|won'?t ?(?:fix|do)"
    r"|non-goal|out of scope|not doing|yesterday|added|changed|removed|bugfix|example|workaround|warning|disclaimer"
    r"|last updated|date|status|owner|due|author|link|see))"
    r"(?: ?#?\d+)?(?: ?[(\[](?P<owner>[^()\[\]]{1,40})[)\]]| (?:for )?(?P<named>@[\w-]+|everyone|all"
    r"|(?-i:(?!Name"
    r"|List)[A-Z]\w+))(?=:))?(?:\]:? ?|: ?| [-–—]+>? |(?<=(?-i:TODO)) (?!file|list|for )|(?<=(?-i:FIXME|CTION)) "
    r"|(?<=(?-i:AI)) (?=@))",
    re.IGNORECASE,
)
_LABEL = re.compile(
    r"[\[(](?P<bracketed>[^\[\]()]{1,30})[\])](?!\[)(?: ?[-–—:])? |(?P<plain>[^\s:]+(?: [^\s:]+){0,4}?)(?:: "
    r"| [-–—]+>? )"
)
_DECORATION = re.compile(r"(?:[^\w`\"“'\[({@#.$</-]|/+ |-+>? |:[\w+-]+:|\(?(?:\d{1,2}|[a-z])[.)] )+")
_PEOPLE = re.compile(PEOPLE)
_HANDLE = re.compile(r" \([^() ]+\)$")  # "Kim Park (kpark)"
_OWNER_AFTER = re.compile(
    rf"(?=[ (\[oOaAdD])(?:(?i:\b(?:owner|assignee|assigned to|dri):? )({PEOPLE})"
    rf"|[(\[]({PEOPLE})(?:, [^()\[\]]{{1,24}})?[)\]]\.?$|(?: [-–—]+>? | → )({PEOPLE})\.?$"
    r"|(?<!\bto)(?<!with)(?<!from)(?<!\bask)(?<!ping) (@[\w-]+)\.?$)"
)
_CLOSED = re.compile(
    r"^(?:✅|✔|✓|❌|:white_check_mark:|:heavy_check_mark:|:x:)|(?:✅|✔\ufe0f?|✓|:white_check_mark:|:heavy_check_mark:)$"
    r"|(?:[(\[]|[-–—:>→,] |\. )\[?(?:already |now |this is |status: )?(?:done|fixed|completed?|resolved|shipped|merged"
    r"|landed|implemented|rejected|declined|dropped|cancell?ed|won'?t ?(?:fix|do)|obsolete|not needed"
    r"|no longer needed|out of scope)(?:[)\]!]|\.?$|[,:;] | (?:in|by|on|last|yesterday|already|as|via|with|because) )"
    r"|\b(?-i:DONE|WONTFIX)\b",
    re.IGNORECASE,
)
_MAY_BE_CLOSED = re.compile(r"[✅✔✓❌]|:x:|check_mark|done|ed\b|complete|won'?t|obsolete|of scope")
_ERRANDS = (
    *("ask ", "talk ", "ping ", "email ", "contact ", "reach out ", "follow up ", "check with ", "sync ", "schedule "),
    *("invite ", "file an ", "file a ", "open an issue", "open a pr", "write up ", "send out ", "draft "),
)
_REMARKS = word_list("remarks")
_FIRST_NAMES = word_list("first_names")
_NOT_PEOPLE = word_list("not_people")


class Marked(NamedTuple):
    text: str  # what follows the markers
    marker: Marker | None = None
    label: str | None = None  # a speaker, an owner or a topic in front of it
    owner: str | None = None
    topic: str | None = None  # the label, if it can be the subject of the entry


def unmark(sentence: str) -> Marked:
    marker: Marker | None = None
    label = owner = topic = None
    for _ in range(3):
        if decoration := _DECORATION.match(sentence):
            sentence = sentence[decoration.end() :]
        if found := _MARKER.match(sentence):
            marker = (
                "closed"
                if found["closed"]
                else "bug"
                if found["bug"]
                else "idea"
                if found["idea"]
                else marker or "action"
            )
            owner = found["owner"] or found["named"] or owner
        elif label is None and (found := _LABEL.match(sentence)) and _is_label(found["bracketed"] or found["plain"]):
            label = reveal(found["bracketed"] or "") or found["plain"]
            is_speaker = label.startswith("@") or sentence.startswith(("I ", "I'"), found.end())
            topic = None if is_speaker else found["plain"]
        else:
            break
        sentence = sentence[found.end() :]
    return Marked(sentence, marker, label, owner, topic)


def _is_label(words: str) -> bool:
    first, _, rest = words.lower().partition(" ")
    return not rest or not (
        (base_form(first) == first and not (first in NOUN_LIKE and words.istitle()))
        or first in FUNCTION_WORDS
        or FUNCTION_WORDS & set(rest.split()) - {"and"}
        or "need" in words
    )


def is_person(words: str) -> bool:
    words = _HANDLE.sub("", words) if words.endswith(")") else words
    first = words.partition(" ")[0].lower()
    plain_word = (
        first in _NOT_PEOPLE
        or first in FUNCTION_WORDS - _FIRST_NAMES
        or (first not in _FIRST_NAMES and (base_form(first) or (usual_tags(first) and not is_name(first))))
        or first.endswith(("ing", "tion", "ment", "able", "ible"))
    )
    return bool(_PEOPLE.fullmatch(words)) and not plain_word and not re.fullmatch(r"[A-Z]+\d*|v?\d.*", words)


def is_a_handle(label: str, command: str) -> bool:
    """What is asked shows the label of "kpark: talk to Lee" to be a person, unlike that of "parser: add tests"."""
    return " " not in label and label.lower() not in _NOT_PEOPLE and command.lower().startswith(_ERRANDS)


def is_topic(label: str) -> bool:
    """Whether the label in front of an entry names what it is about, unlike "Kim", "Decision" or "Phase 2"."""
    first = label.partition(" ")[0].lower()
    is_about_the_note = first in _NOT_PEOPLE - {"api", "backend", "frontend", "docs"} or first in _REMARKS
    return len(label) > 1 and not (
        is_person(label) or is_about_the_note or first in FUNCTION_WORDS or re.search(r"(?:^| )\d", label)
    )


def owner_after(sentence: str) -> str | None:
    found = _OWNER_AFTER.search(sentence, max(0, len(sentence) - 80))
    owner = next(filter(None, found.groups())) if found else None
    return owner if owner and is_person(owner) else None


def is_closed(text: str) -> bool:
    """Whether an entry says of itself that it is done or dropped."""
    return _MAY_BE_CLOSED.search(text.lower()) is not None and _CLOSED.search(text) is not None
