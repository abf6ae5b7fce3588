"""What the structure of a note says about each block: under "Action items" all is work, under "Non-goals" nothing."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.extract.faults import reports_a_fault
from bot.extract.genres import Genre, genres
from bot.extract.grammar import is_command, is_statement, protect
from bot.extract.headings import introduced_by, is_label, section_kind
from bot.extract.lists import YEAR, fault_lists, history_sections, task_lists
from bot.extract.markers import is_closed, is_person
from bot.extract.proposal import Strength
from bot.extract.setting import Setting
from bot.extract.verbs import PRIMARY
from bot.text.blocks import Block
from bot.text.sentences import sentences

_OPEN_VERB = re.compile(
    r"\b(?:should|must|will|to) ([a-z]+)(?: the following(?: \w+)?| these(?: \w+)?)?$"
    r"|^([a-z]+)(?: the following(?: \w+)?| these(?: \w+)?)?$"
)
_ANNOUNCES = re.compile(r"[^.!?]$|^(?:things|here (?:is|are)|these are|below)\b|\bthe following\b")
_OPEN_SUBJECT = re.compile(
    r"(?:an? (?:future|later) version of )?((?!we |i |you |it )(?:\S+ ){1,4}?)(?:should|must):", re.I
)
_NAMES_WORK = re.compile(
    r"\b(?:action|task|todo|to do|work|item|follow|next step|what|description|title|summary|feature|idea|fix|issue|bug"
    r"|improvement|measure|remediation|mitigation|recommendation|deliverable)",
    re.IGNORECASE,
)
_NO_ENTRY = re.compile(r"\b20\d\d\b|\byour?\b|^(?:There|This|These|Here) | (?:is|are|was|were)\W*$")
_LONGEST_LABEL = 60
_BELOW_HEADINGS = 7  # the level of a bold line or a label
_SHORT_LIVED = ("done", "excluded", "instructions")

_PROSE = Setting()
_OPEN = Setting(Strength.FAINT)
_PLAINLY_STATED = Setting(Strength.STATED, commands=False)
_MARKED_ONLY = Setting(Strength.ASSIGNED, commands=False)
_UNADDRESSED = _MARKED_ONLY._replace(is_notes=False)
_PLANS_ONLY = _PLAINLY_STATED._replace(is_notes=False)
# For each kind of section: how its paragraphs are read, and how its list entries are.
_SETTINGS: dict[str | None, tuple[Setting, Setting]] = {
    None: (_PROSE, _PROSE),
    "history": (_UNADDRESSED, _UNADDRESSED),
    "done": (_PLAINLY_STATED, _PLAINLY_STATED),
    "instructions": (_MARKED_ONLY, _MARKED_ONLY),
    "background": (_PLAINLY_STATED, _PLAINLY_STATED),
    "manual": (_PLANS_ONLY, _PLANS_ONLY),
    "reference": (_UNADDRESSED, _UNADDRESSED),
    "tasks": (_PROSE, Setting(Strength.FAINT, listed=True, faults=True, reason="Listed among tasks")),
    "agenda": (_PROSE, Setting(commands=False)),
    "problems": (_OPEN, _OPEN._replace(faults=True)),
    "questions": (
        _OPEN,
        Setting(Strength.FAINT, listed=True, verb="decide on", tentative=True, reason="An open question"),
    ),
    "bugs": (
        _OPEN,
        Setting(Strength.FAINT, listed=True, verb="fix", confidence="RECOMMENDED", reason="Listed as a bug"),
    ),
    "actions": (
        _OPEN,
        Setting(Strength.FAINT, listed=True, confidence="RECOMMENDED", reason="Listed as an action item"),
    ),
    "plans": (_OPEN, Setting(Strength.FAINT, listed=True, faults=True, reason="Listed among plans")),
    "maybe": (_OPEN, Setting(Strength.FAINT, listed=True, tentative=True, reason="Listed as a possibility")),
    "ideas": (_OPEN, Setting(Strength.FAINT, listed=True, reason="Listed among ideas")),
}
_IN_ANY_GENRE = ("excluded", "instructions", "actions", "bugs", "questions")
_UNLESS_HISTORY = ("plans", "ideas", "maybe", "problems")
_LISTS_WORK = ("bugs", "actions", "plans", "tasks", "ideas")
_PAST_OR_PLANNED = ("plans", "bugs", "ideas", "problems", "done")


class Place(NamedTuple):
    kind: str | None
    setting: Setting | None  # None: not to be read
    topic: str = ""  # the nearest heading or parent that names a subject
    is_label: bool = False  # the block introduces what follows


def entry_setting(label: str) -> Setting:
    """For the lines that follow a label, such as "Action items:", within one paragraph."""
    return _SETTINGS.get(section_kind(label), _SETTINGS["history"])[1]


def places(blocks: Sequence[Block], title: str) -> Iterator[Place]:
    """One for each block."""
    inside: dict[int, Place] = {}  # how a parent or a lead-in has the entries under it read
    stack: list[tuple[int, str | None, str]] = []
    parents = {block.parent for block in blocks} | {block.lead_in for block in blocks}
    history = history_sections(blocks)
    lists = dict.fromkeys(fault_lists(blocks), "problems") | dict.fromkeys(task_lists(blocks), "tasks")
    opened_at = 0
    for index, (block, genre) in enumerate(zip(blocks, genres(blocks), strict=True)):
        level = (
            block.level
            if block.kind == "heading"
            else _BELOW_HEADINGS
            if _is_pseudo_heading(block, index in parents)
            else 0
        )
        if (
            stack
            and stack[-1][0] == _BELOW_HEADINGS
            and stack[-1][1] in _SHORT_LIVED
            and _starts_afresh(block, index - opened_at)
        ):
            stack.pop()
        if level:
            opened_at = index
            while stack and stack[-1][0] >= level:
                stack.pop()
            outer, topic = stack[-1][1:] if stack else (None, title)
            own = "excluded" if block.struck else section_kind(block.text)
            stack.append(
                (
                    level,
                    _within(outer, own, block),
                    topic if own or YEAR.search(block.text) else block.text.rstrip(":"),
                )
            )
        kind, topic = stack[-1][1:] if stack else (None, title)
        if block.headings in history and kind != "bugs":
            kind = "history"
        elif genre and kind not in _IN_ANY_GENRE and not (genre != "history" and kind in _UNLESS_HISTORY):
            kind = genre
        kind = kind or lists.get(block.headings)
        above = inside.get(block.parent if block.parent is not None else -1)
        if block.lead_in is not None and block.lead_in in inside:
            above = inside[block.lead_in]
        place = _place(
            block,
            above or Place(kind, None if kind == "excluded" else _SETTINGS[kind][block.kind != "paragraph"], topic),
            genre,
        )
        if index in parents:
            inside[index], introduces = _under(block, place)
            place = place._replace(is_label=introduces)
        yield place._replace(is_label=True) if level and (block.kind == "heading" or own) else place


def _starts_afresh(block: Block, distance: int) -> bool:
    """A label such as "**Attendees**" covers the paragraph or list after it, not the rest of the note."""
    return distance > 1 and block.kind == "paragraph" and not block.level


def _is_pseudo_heading(block: Block, leads_a_list: bool) -> bool:
    if block.kind != "paragraph" or block.level or len(block.text) > _LONGEST_LABEL or "\n" in block.text:
        return False
    return not block.text.endswith(".") and (block.bold or (not leads_a_list and is_label(block.text)))


def _within(outer: str | None, own: str | None, heading: Block) -> str | None:
    if outer == "excluded" and own not in ("actions", "plans", "questions"):
        return outer
    if (
        outer in ("done", "history")
        and own in _PAST_OR_PLANNED
        and not re.search(r"known|next|future|upcoming|plan|lesson|wrong", heading.text, re.IGNORECASE)
    ):
        return outer
    if outer == "actions" and (own in ("plans", "background") or (own == "instructions" and " " not in heading.text)):
        return outer
    if outer == "agenda" and (own is None or (own == "instructions" and " " not in heading.text)):
        return None
    return own or outer


def _place(block: Block, around: Place, genre: Genre | None) -> Place:
    setting = around.setting
    if setting is None or block.ticked or block.struck or (block.kind == "item" and is_closed(block.text)):
        return Place("excluded", None)
    if block.ticked is False and around.kind != "instructions" and (around.kind != "agenda" and not setting.listed):
        setting = _SETTINGS["actions"][1]
    elif block.kind == "paragraph" and block.level:
        setting = setting._replace(listed=False)
    elif block.kind == "paragraph" and around.kind in _LISTS_WORK and _is_entry(block.text, around.kind, genre):
        setting = _SETTINGS[around.kind][1]
    elif block.kind == "row" and work_cell(block) is None:
        setting = _MARKED_ONLY
    elif (
        block.kind == "row"
        and not setting.listed
        and around.kind in (None, "tasks")
        and re.search("action|task|to ?do", block.cells[work_cell(block) or 0][0], re.IGNORECASE)
    ):
        setting = _SETTINGS["actions"][1]
    return around if setting is around.setting else around._replace(setting=setting)


def work_cell(row: Block) -> int | None:
    return next(
        (place for place, (column, cell) in enumerate(row.cells) if _NAMES_WORK.search(column) and " " in cell), None
    )


def _is_entry(text: str, kind: str | None, genre: Genre | None) -> bool:
    """People often leave out the bullets."""
    first = sentences(text[:600])[0] if text else ":"
    if first.endswith((":", ";")) or (" " not in first and not first.endswith("?")):
        return False
    if kind in ("bugs", "actions") and len(text) < 400 and not text.endswith((".", ":", "!")):
        return not YEAR.search(first) or is_command(first)
    if kind == "tasks" or first.count(" ") >= 12 or _NO_ENTRY.search(first):
        return is_command(first, among_work=True)
    if not is_statement(first):
        return True
    return kind == "bugs" and (genre is None or reports_a_fault(protect(first), strictly=False))


def _under(block: Block, place: Place) -> tuple[Place, bool]:
    """How the entries under a block are read, and whether the block is there only to introduce them."""
    if place.setting is None:
        return place, False
    text = (sentences(block.text) or [""])[-1]
    words = re.sub(r" \([^()]*\)", "", text[-300:]).lower().replace("’", "'").rstrip(":. ")
    short = len(text) <= _LONGEST_LABEL and words.count(" ") < 5
    if block.kind == "paragraph" and ": " in words and section_kind(words.partition(": ")[0]) == "done":
        return place._replace(setting=_SETTINGS[place.kind][1]), False  # "Attendees: Kim, Lee" is complete in itself.
    is_hedged = re.search(r"\b(?:could|might|may|maybe|considering)\b(?! have)", words) is not None
    kind = (
        section_kind(text)
        if short and not is_hedged and (text.endswith(":") or words.count(" ") < 3 or block.kind == "paragraph")
        else None
    )
    if block.kind == "item" and kind in ("plans", "problems") and not text.endswith(":") and " " in words:
        kind = None
    if kind is None and (text.endswith(":") or (block.kind == "paragraph" and _ANNOUNCES.search(words + text[-1:]))):
        kind = introduced_by(words)
    if place.kind in ("manual", "reference") and not short and kind != "excluded":
        kind = kind if place.kind == "manual" and kind in ("actions", "plans") and " we " in f" {words}" else None
    if (place.kind in ("done", "history", "instructions") and kind not in ("actions", "excluded")) or (
        (place.kind == "actions" and kind in ("plans", "ideas")) or (place.kind in _LISTS_WORK and kind == "agenda")
    ):
        kind = place.kind
    if kind == "excluded":
        return Place(kind, None), True
    topic = (
        place.topic
        if kind or is_person(text.rstrip(":")) or block.kind == "paragraph"
        else block.text.partition("\n")[0].rstrip(":")
    )
    if kind is None and place.kind == "agenda" and block.kind == "item":
        return Place(None, _PROSE, topic), False
    setting = _SETTINGS[kind or place.kind][1]
    if kind is None and block.kind == "item" and not (short and not is_statement(text)):
        setting = setting._replace(listed=False)
    elif kind is None and block.kind == "item":
        setting = place.setting
    if kind == "ideas" and is_hedged:
        setting = _SETTINGS["maybe"][1]
    if subject := _OPEN_SUBJECT.fullmatch(text):
        return Place("plans", _SETTINGS["plans"][1]._replace(subject=subject[1].strip()), topic), True
    verb = _OPEN_VERB.search(words) if text.endswith(":") else None
    if (
        verb
        and (opened := verb[1] or verb[2]) in PRIMARY
        and (verb[1] or " " in words or opened in ("add", "fix", "remove", "implement", "investigate"))
    ):
        return Place(kind or "actions", _SETTINGS[kind or "actions"][1]._replace(verb=opened), topic), True
    return Place(kind or place.kind, setting, topic), kind is not None
