"""The work in a list or a table."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from bot.extract.grammar import is_statement, mid_sentence, protect
from bot.render.escape import shorten
from bot.tasks.breakdown import sections, words
from bot.tasks.breakdown.details import criteria_in, describe, one_line
from bot.tasks.breakdown.draft import Draft, Place, Rank
from bot.tasks.breakdown.entries import FIELD, Entry, read_entry
from bot.tasks.breakdown.naming import STORY, Namer, is_sentence, named, reads_as_command
from bot.tasks.breakdown.outline import Node
from bot.tasks.breakdown.prose import Passage, says_more
from bot.tasks.breakdown.statements import SET_ASIDE, read_statement
from bot.tasks.breakdown.tables import Row, read_row
from bot.tasks.from_issue import PLEDGE
from bot.text.sentences import sentences

ENTITIES = re.compile(r"\b(?:(?:data|domain|database) models?|schema|entities)\b", re.IGNORECASE)
_USES = re.compile(r"\b(?:use cases|stories)\b", re.IGNORECASE)
_IN_ORDER = re.compile(r"\b(?:steps|in (?:this )?order|plan)\b", re.IGNORECASE)
_CONCRETE = re.compile(r"Add|Implement|Remove|\w+ (?:an?|the) |.*`")
_COMPLAINT = words.pattern("sentences", "complaint")
_BAN = re.compile(r"Ensure .*\b(?:cannot|do not|does not) ")


@dataclass(slots=True)
class Listing:
    items: list[Node]
    passage: Passage
    above: str  # the heading or sentence that leads into it
    all_work: bool  # each entry is a task, whatever its wording
    stem: str = ""  # the start of a sentence that each entry ends

    def read(self, read_section: Callable[[Node, Place, list[Draft]], None]) -> None:
        place, found = self.passage.place, self.passage.found
        sample = self.items[:20]
        commands = 2 * sum(reads_as_command(read_entry(item.text).text) for item in sample) > len(sample)
        previous: Draft | None = None
        for number, item in enumerate(self.items, 1):
            if found.is_full:
                return
            if item.closed or item.kind == "code" or FIELD.match(item.text) or SET_ASIDE.search(item.text):
                continue
            if item.checkbox and PLEDGE.match(item.text):
                continue
            if _heads_a_section(item):
                read_section(item, place, [previous] if previous else [])
            elif draft := self._item(item, commands):
                if item.ordered and place.role == "plan":
                    draft.key = draft.key or str(number)
                is_step = item.ordered and place.role in ("plan", "summary") and _IN_ORDER.search(self.above)
                if is_step and previous and not draft.needs:
                    draft.follows.append(previous)
                previous = draft

    def _item(self, item: Node, commands: bool) -> Draft | None:
        """The task that it is, if it is one as a whole."""
        passage, place = self.passage, self.passage.place
        row = read_row(item.cells) if item.kind == "row" else None
        entry = self._entry(item, row)
        if (row and row.finished) or not entry.text:
            return None
        is_marked = bool(entry.key or item.checkbox or STORY.match(one_line(entry.text)))
        if item.kind == "row" and not (row and (self.all_work or is_marked or entry.priority or entry.text[0] == "`")):
            if owner := passage.drafts[-1] if passage.drafts else passage.open_topic():
                owner.criteria += criteria_in([item])
        elif place.role == "limits" or (place.role == "quality" and not entry.key and not entry.label):
            passage.found.criteria += [(criterion, place) for criterion in criteria_in([item])]
        elif self.all_work or row or is_marked or (not passage.topic and (commands or _heads_steps(item))):
            return self._task(entry, item, row, commands)
        elif passage.topic and place.role == "design":
            describe(passage.open_topic() or passage.topic, [item], passage.namer)
        elif place.role != "stories":
            started = []
            for sentence in sentences(entry.detail or entry.text):
                started += passage.read(sentence, item.line, entry.text.startswith(sentence))
            if started:
                describe(started[-1], item.children, passage.namer)
        return None

    def _entry(self, item: Node, row: Row | None) -> Entry:
        entry = row.entry if row else read_entry(item.text)
        if self.stem:
            return read_entry(f"{self.stem.rstrip(':')} {entry.text[:1].lower()}{entry.text[1:]}")
        if entry.detail and self.passage.place.role in ("plan", "later") and (phase := sections.phase_of(entry.text)):
            self.passage.found.phases.setdefault(phase, entry.label)
            return replace(read_entry(entry.detail), phase=phase)
        return entry

    def _task(self, entry: Entry, item: Node, row: Row | None, commands: bool) -> Draft:
        place, namer = self.passage.place, self.passage.namer
        if item.checkbox:
            place = replace(place, role="plan", rank=min(place.rank, Rank.PLAN), unknown=False)
        draft = task_from(entry, item, place, namer, commands)
        draft.criteria += row.criteria if row else []
        if _USES.search(self.above) and reads_as_command(entry.text, True):
            draft.name = named(protect(f"let users {mid_sentence(entry.text)}"))
        elif ENTITIES.search(self.above) and entry.label:
            draft.name = named(protect(f"define the {entry.label.removesuffix(' model')} model"))
        draft.firm = self.all_work or place.role != "design" or bool(_CONCRETE.match(draft.name))
        if _BAN.match(draft.name) and not item.children and not item.checkbox:
            draft.firm = False  # it is a criterion of the task that it is about
        describe(draft, item.children, namer)
        self.passage.found.drafts.append(draft)
        return draft


def task_from(entry: Entry, node: Node, place: Place, namer: Namer, among_commands: bool = False) -> Draft:
    """For a line or a heading that is one task, whatever its wording."""
    text, label = one_line(entry.text), sections.bare(entry.label)
    first, *rest = sentences(text) or [""]
    statement = None if node.kind == "heading" and not is_statement(text) else read_statement(first, namer)
    criteria = [sentence for sentence in rest if not SET_ASIDE.search(sentence)]
    if place.role == "quality" and sections.is_quality(label or text):
        name = f"Meet the {sections.bare(label or text).lower()} requirements"
        criteria = [entry.detail] if label else []
    elif label and not STORY.match(text):
        text = one_line(entry.detail)
        told = read_statement(text, namer) if sections.is_area(label) or STORY.match(text) else None
        name = told.names[0] if told else namer.topic(entry.label, among_commands)
        criteria = [] if told else [sentence for sentence in sentences(text) if not SET_ASIDE.search(sentence)]
    elif node.checkbox and _COMPLAINT.search(first) and not reads_as_command(first, among_commands):
        name = f"Address: {shorten(first.rstrip('.'), 90)}"  # "Ensure" would ask for the fault
    elif statement and (len(statement.names) == 1 or not reads_as_command(first)):
        name = statement.names[0]
        if len(statement.names) > 1 or says_more(first, name, statement):
            criteria.insert(0, first)
    elif is_sentence(first) and not reads_as_command(first, among_commands):
        name, criteria = namer.outcome(first), [first, *criteria]
    else:
        name = namer.topic(first, among_commands) if first else ""
    draft = Draft.at(place, node.line, name, "" if node.kind == "heading" and not label else text)
    draft.criteria += criteria
    entry.mark(draft)
    return draft


def _heads_steps(item: Node) -> bool:
    steps = [reads_as_command(child.text) for child in item.children[:20]]
    return 2 * sum(steps) > len(steps) > 1 and not is_sentence(item.text)


def _heads_a_section(item: Node) -> bool:
    title = item.text if item.children else ""
    return item.kind == "heading" or bool(
        sections.role_of(title) or sections.phase_of(title) or sections.is_area(title)
    )
