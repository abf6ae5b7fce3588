"""What people write around a piece of work: its id, priority, estimate, phase and dependencies."""

import re
from dataclasses import dataclass

from bot.extract.grammar import is_statement
from bot.tasks.breakdown import words
from bot.tasks.breakdown.draft import Draft
from bot.tasks.values import PRIORITIES, Priority
from bot.text.sentences import mask_code

_PRIORITIES = words.patterns("priorities")
_ANY_PRIORITY = "|".join(pattern.pattern for pattern in _PRIORITIES.values())
_NEEDS = words.source("phrases", "needs")
_NUMBER = r"\d+(?:\.\d+)*"
KEY = (
    rf"(?:(?i:task|(?:user )?story|step|requirement|feature|epic|ticket|item) #?{_NUMBER}"
    rf"|(?:N?FR|US|REQ|AC|SC|UC|[TRF])[-_ ]?{_NUMBER}|[A-Z]{{1,6}}(?:-[A-Z]{{1,6}})?-{_NUMBER}(?=[:\]]| [-–—]))"
)
_OPENING = re.compile(
    rf"[^\w`\"“'\[(@#.$/<-]*(?:\[?({KEY}|\d+(?:\.\d+)+(?=\.? [A-Z])|\d+(?=[.)] ))\]?(?:[:.)]| [-–—])?(?: |$))?"
)
_MARK = re.compile(
    rf"[(\[](?:priority:? )?(?P<priority>{_ANY_PRIORITY})[)\]]:?"
    r"|^(?P<first>p[0-4]|nice[- ]to[- ]have|optional|stretch)(?::| [-–—]) "
    rf"|(?:[-–—,] )?\bpriority: (?P<named>{_ANY_PRIORITY})\b\.?"
    r"|[(\[](?:est(?:imate)?\.?:? )?~?(?P<estimate>[\d.]+(?: ?[-–] ?[\d.]+)? ?(?:h|hrs?|hours?|d|days?))[)\]]"
    r"|\((?:phase|milestone) (?P<phase>\d+)\)"
    rf"|[(\[](?:{_NEEDS}|after|requires|needs):? (?P<needs>[^()\[\]]{{1,120}})[)\]]"
    rf"|(?:[-–—,;] |(?<=\. ))(?:{_NEEDS}):? (?P<trailing>[^;]{{1,120}})$"
    r"|\[(?:P|US\d+)\]",
    re.IGNORECASE,
)
FIELD = re.compile(
    rf"(?:(?P<priority>priority)|(?P<needs>{_NEEDS}|requires)|(?P<estimate>estimated?(?: time| effort)?|effort)"
    rf"|(?P<description>description|(?:user )?story|goal)|(?P<status>status)|{words.source('phrases', 'other_fields')})"
    r":[ \t]+(?P<value>\S.*)",
    re.IGNORECASE | re.DOTALL,
)
_LABELLED = re.compile(r"((?:[^\s:]+ ){0,5}?[^\s:]+)(?::| [-–—]+) (?=\S)")
_DURATION = re.compile(r"(\d+(?:\.\d+)?) ?(h|d)", re.IGNORECASE)
FINISHED = re.compile(
    r"\W*(?:done|completed?|shipped|implemented|closed|dropped|cancell?ed|rejected|deferred|future"
    r"|won'?t|out of scope)\b|✅",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Entry:
    text: str  # without the marks
    key: str | None = None
    label: str = ""  # the "Undo" of "Undo: keep a history"
    detail: str = ""
    priority: Priority | None = None
    hours: float | None = None
    phase: str | None = None
    needs: str = ""

    def mark(self, draft: Draft) -> None:
        draft.key = self.key or draft.key
        draft.priority = self.priority or draft.priority
        draft.hours = self.hours or draft.hours
        draft.phase = self.phase or draft.phase
        draft.needs += [self.needs] if self.needs else []


def read_entry(written: str) -> Entry:
    text = written.strip()
    opening = _OPENING.match(text)
    entry = Entry("", key_from(opening[1]) if opening and opening[1] else None)
    text = text[opening.end() :] if opening else text
    kept, start = [], 0
    for mark in _MARK.finditer(mask_code(text)):
        kept.append(text[start : mark.start()].rstrip(" "))
        start = mark.end()
        entry.priority = priority_from(mark["priority"] or mark["first"] or mark["named"] or "") or entry.priority
        entry.hours = hours_from(mark["estimate"] or "") or entry.hours
        entry.phase = mark["phase"] or entry.phase
        entry.needs = text[slice(*mark.span("needs" if mark["needs"] else "trailing"))] or entry.needs
    entry.text = "".join([*kept, text[start:]]).strip()
    labelled = _LABELLED.match(mask_code(entry.text[:200]))
    if labelled and not is_statement(labelled[1]) and labelled[1].count("(") == labelled[1].count(")"):
        entry.label, entry.detail = entry.text[: labelled.end(1)], entry.text[labelled.end() :]
    return entry


def without_key(written: str) -> str:
    return _OPENING.sub("", written.strip(), count=1)


def key_from(written: str) -> str:
    """The same for "FR-01" and "fr1", and for "Task 3" and "3"."""
    key = re.sub(r"[-_ #]|(?<![\d.])0+(?=\d)", "", written.lower())
    return re.sub(r"^(?:task|step|item|t)(?=\d)", "", re.sub(r"^(?:user)?story", "us", key))


def priority_from(written: str) -> Priority | None:
    """For a mark, a table cell or a heading, not for a sentence."""
    parts = [part.strip(" :.*") for part in re.split(r"[()\[\]/,]| [-–—] |: ", written[:80])]
    parts = [re.sub(r"^\W+| (?:features?|requirements?)$", "", part, flags=re.IGNORECASE) for part in parts]
    return next((level for part in parts for level in PRIORITIES if _PRIORITIES[level].fullmatch(part)), None)


def hours_from(written: str) -> float | None:
    found = _DURATION.search(written[:40])
    return float(found[1]) * (8 if found[2].lower() == "d" else 1) if found else None
